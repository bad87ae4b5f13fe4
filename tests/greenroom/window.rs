//! The real window, on a display of the test's own.

use crate::support::{PLAIN, Running, SPAT, Sandbox, wait_until};
use greenroom::internal::{Direction, Instruction};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

struct Screen {
    name: String,
    _server: Running,
}

impl Screen {
    fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: server }
    }

    fn xdotool(&self, arguments: &str) -> bool {
        Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.name).output().unwrap().status.success()
    }

    /// A small grey picture of the screen.
    fn grab(&self, sandbox: &Sandbox) -> Vec<u8> {
        sandbox.tool(&format!(
            "ffmpeg -v error -f x11grab -draw_mouse 0 -i {} -frames:v 1 -s 320x180 -pix_fmt gray -f rawvideo -",
            self.name
        ))
    }

    /// Does something, and waits until the screen has changed and come to rest.
    fn shows_change(&self, sandbox: &Sandbox, what: &str, act: impl FnOnce()) {
        let before = self.grab(sandbox);
        act();
        let mut last = before.clone();
        wait_until(what, || {
            let now = self.grab(sandbox);
            let changed = now.iter().zip(&before).filter(|(a, b)| a.abs_diff(**b) > 8).count();
            std::mem::replace(&mut last, now.clone()) == now && changed > 50
        });
    }

    fn open(&self, sandbox: &Sandbox, command: &mut Command) -> Running {
        let window = Running(command.env("DISPLAY", &self.name).spawn().unwrap());
        wait_until("the window draws", || {
            // Across the middle of the picture, clear of the panels.
            self.grab(sandbox)[320 * 60..][70..220].iter().filter(|grey| **grey > 70).count() > 75
        });
        assert!(self.xdotool("search --onlyvisible --name Greenroom windowfocus --sync"));
        window
    }

    fn quit(&self, mut window: Running) {
        self.xdotool("key q");
        wait_until("it quits", || window.0.try_wait().unwrap().inspect(|status| assert!(status.success())).is_some());
    }
}

#[test]
fn a_director_seeks_dislikes_notes_undoes_quits_and_finds_it_all_kept() {
    let sandbox = Sandbox::with(SPAT);
    let screen = Screen::start();
    let rehearse = || screen.open(&sandbox, &mut sandbox.command(&format!("rehearse a.fountain {PLAIN}")));
    let entries = || Direction::load(&sandbox.path("a.fountain")).unwrap().entries;
    let press = |keys: &str| screen.shows_change(&sandbox, keys, || assert!(screen.xdotool(keys)));

    let window = rehearse();
    (0..3).for_each(|_| press("key Down"));
    press("key x");
    wait_until("the dislike is saved", || entries().len() == 1);
    for (note, count) in [("sadder", 2), ("slowly", 3)] {
        screen.xdotool(&format!("key n sleep 1 type --args 1 {note} key Return"));
        wait_until("the note is saved", || entries().len() == count);
    }
    screen.xdotool("key ctrl+z");
    wait_until("the note is undone", || entries().len() == 2);
    screen.quit(window);

    let kept = entries();
    let window = rehearse();
    assert!(kept.iter().all(|entry| entry.at.text == "you stupid useless idiot"));
    assert!(matches!(&kept[1].what, Instruction::Note { text, .. } if text == "sadder"));
    press("key k");
    wait_until("a like joins what was kept", || entries().len() == 3);
    screen.shows_change(&sandbox, "a saved script is reloaded", || {
        drop(sandbox.write("a.fountain", SPAT.replace("KITCHEN - DAY", "BAR - NIGHT")))
    });
    screen.quit(window);
    assert_eq!(entries()[..2], kept);
}

#[test]
fn play_speaks_through_a_real_speech_dispatcher_and_answers_its_keys() {
    // On a slow machine a short script would be over, and Space would start it again rather than pause it.
    let script = SPAT.to_owned() + &"\nBEN\n[[pause: 60s]] Well.\n".repeat(4);
    let sandbox = Sandbox::with(&script);
    let screen = Screen::start();
    let settings = "AudioOutputMethod \"libao\"\nAddModule \"espeak-ng\" \"sd_espeak-ng\" \"espeak-ng.conf\"\nDefaultModule espeak-ng\nDisableAutoSpawn\n";
    sandbox.write("speechd/speechd.conf", settings);
    sandbox.write(".libao", "default_driver=null\n");
    let socket = sandbox.path("socket");
    let mut daemon = Command::new("speech-dispatcher");
    daemon
        .args([
            "--run-single",
            "--timeout",
            "0",
            "--log-level",
            "5",
            "--communication-method",
            "unix_socket",
            "--socket-path",
        ])
        .arg(&socket);
    daemon.arg("--config-dir").arg(sandbox.path("speechd")).arg("--log-dir").arg(sandbox.path("speechd"));
    daemon
        .env("HOME", sandbox.path(""))
        .env("XDG_RUNTIME_DIR", sandbox.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let _daemon = Running(daemon.spawn().unwrap());
    wait_until("the daemon listens", || socket.exists());

    let mut play = sandbox.command("play a.fountain --voice system --reader keywords");
    let window = screen.open(&sandbox, play.env("SPEECHD_ADDRESS", format!("unix_socket:{}", socket.display())));
    let log = || String::from_utf8_lossy(&sandbox.bytes("speechd/speech-dispatcher.log")).into_owned();
    wait_until("both have spoken", || log().contains("The train leaves at nine") && log().contains("blue folder"));
    screen.shows_change(&sandbox, "it pauses at the start", || assert!(screen.xdotool("key space Home")));
    screen.shows_change(&sandbox, "it steps a line", || assert!(screen.xdotool("key Down")));
    screen.quit(window);
}

#[test]
fn the_start_screen_opens_a_typed_path_and_the_window_takes_its_title() {
    let sandbox = Sandbox::with(&format!("Title: The Tickets\n\n{SPAT}"));
    let screen = Screen::start();
    let mut command = sandbox.command(&format!("rehearse {PLAIN}"));
    let window = Running(command.env("DISPLAY", &screen.name).env("HOME", sandbox.path("")).spawn().unwrap());
    wait_until("the start screen is drawn", || screen.grab(&sandbox).iter().filter(|grey| **grey > 70).count() > 200);
    assert!(screen.xdotool("search --onlyvisible --name Greenroom windowfocus --sync"));
    screen.xdotool("sleep 1 key Tab sleep 0.5 key Tab sleep 0.5 key Tab sleep 1 type --args 1 ~/a.fountain key Return");
    wait_until("the title changes", || screen.xdotool("search --name Tickets"));
    screen.quit(window);
    assert!(sandbox.read("home/recent.json").contains("a.fountain"));
}
