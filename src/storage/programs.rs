//! The other programs that Greenroom runs, on each system.

#[derive(Clone, Copy)]
pub enum Program {
    Ffmpeg,
    Espeak,
}

impl Program {
    pub fn how_to_install(self) -> &'static str {
        match (self, std::env::consts::OS) {
            (Self::Ffmpeg, "macos") => "in Terminal, with Homebrew from brew.sh: brew install ffmpeg",
            (Self::Espeak, "macos") => "in Terminal, with Homebrew from brew.sh: brew install espeak-ng",
            (Self::Ffmpeg, "windows") => "in a terminal: winget install Gyan.FFmpeg, and then start Greenroom again",
            (Self::Espeak, "windows") => "run espeak-ng.msi from github.com/espeak-ng/espeak-ng/releases",
            (Self::Ffmpeg, _) => "sudo apt install ffmpeg",
            (Self::Espeak, _) => "sudo apt install espeak-ng",
        }
    }
}

/// A program that the Finder starts is not given Homebrew's folders in its `PATH`.
pub fn ffmpeg() -> std::process::Command {
    let brewed =
        ["/opt/homebrew/bin/ffmpeg", "/usr/local/bin/ffmpeg"].into_iter().filter(|_| cfg!(target_os = "macos"));
    std::process::Command::new(brewed.into_iter().find(|path| std::path::Path::new(path).is_file()).unwrap_or("ffmpeg"))
}

/// Opens a file or a folder in the program that the desktop has for it.
pub fn open_on_the_desktop(path: &std::path::Path) -> std::io::Result<()> {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut child = std::process::Command::new(opener).arg(std::path::absolute(path)?).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
