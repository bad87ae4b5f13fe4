//! One file over HTTP. It goes on from where it was cut off, waits when it is asked to, and gives up on silence.

use super::cache::checksum_of_file;
use super::paths::hidden_beside;
use super::progress::{ensure_not_cancelled, progress_bar};
use super::retry_after::{LONGEST_WAIT_SECONDS, is_busy, retry_after_seconds};
use anyhow::{Context, Result, anyhow, bail};
use indicatif::ProgressFinish;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;
use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig};

type Response = ureq::http::Response<ureq::Body>;

const MODEL_LIMIT_BYTES: u64 = 1 << 30;
const TOO_LARGE: &str = "it is larger than 1 GB";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The waits between tries that bring nothing new, unless the server names its own.
const BACK_OFF_SECONDS: [u64; 4] = [0, 1, 2, 4];
/// Each silence costs a whole timeout, so fewer of them in a row are borne.
const MOST_SILENCES: u32 = 2;
/// A mirror may fetch a file for itself before it answers, so it is given this many times as long when asked again.
const PATIENCE_WITH_A_MIRROR: u32 = 3;
/// Even a server that sends a little each time is not asked for ever.
const MOST_TRIES: usize = 500;
const SHA256_HEX_DIGITS: usize = 64;
const CHUNK_BYTES: usize = 1 << 16;

/// Why one try did not bring the whole file.
enum Setback {
    Silence {
        has_answered: bool,
    },
    Busy {
        status: StatusCode,
        wait_seconds: Option<u64>,
    },
    Broken(anyhow::Error),
    /// Asking again would not help.
    Final(anyhow::Error),
}

impl Setback {
    fn of(error: ureq::Error, has_answered: bool) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        match error {
            ureq::Error::Timeout(ureq::Timeout::Resolve | ureq::Timeout::Connect) => Self::Final(error.into()),
            ureq::Error::Timeout(_) => Self::Silence { has_answered },
            ureq::Error::Io(error)
                if matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof) =>
            {
                Self::Broken(anyhow!("the connection was cut"))
            }
            other => Self::Final(other.into()),
        }
    }
}

/// A failure of the disk.
impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        Self::Final(error.into())
    }
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn unless_busy(response: Response) -> Result<Response, Setback> {
    let status = response.status();
    if is_busy(status) {
        return Err(Setback::Busy { status, wait_seconds: retry_after_seconds(response.headers()) });
    }
    Ok(response)
}

/// `Content-Range: bytes 2-4/5` as its first byte, and the length of the whole file if that is given.
fn content_range(response: &Response) -> Option<(u64, Option<u64>)> {
    let (first, rest) = header(response, "content-range")?.strip_prefix("bytes ")?.split_once('-')?;
    Some((first.parse().ok()?, rest.split_once('/')?.1.parse().ok()))
}

pub(super) struct Download<'a> {
    url: &'a str,
    name: &'a str,
    /// How long the server may send nothing.
    patience: Duration,
    /// With none of ours, the hub's own is asked for.
    checksum: Option<String>,
    has_asked_for_checksum: bool,
    /// The server's mark for the version that is being fetched.
    version: Option<String>,
}

impl<'a> Download<'a> {
    pub fn new(url: &'a str, name: &'a str, checksum: Option<&str>, patience: Duration) -> Self {
        let checksum = checksum.map(str::to_owned);
        Self { url, name, patience, has_asked_for_checksum: checksum.is_some(), checksum, version: None }
    }

    fn agent(&self) -> ureq::Agent {
        ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(self.patience))
            .timeout_per_write(Some(self.patience))
            .http_status_as_error(false)
            .build()
            .into()
    }

    /// The hub gives a large file's checksum as it redirects to it.
    fn ask_for_checksum(&self) -> Result<Option<String>, Setback> {
        let asked = self.agent().head(self.url).config().max_redirects(0).build().call();
        let response = unless_busy(asked.map_err(|error| Setback::of(error, false))?)?;
        let tag = header(&response, "x-linked-etag").map(|tag| tag.trim_matches('"').to_lowercase());
        Ok(tag.filter(|tag| tag.len() == SHA256_HEX_DIGITS))
    }

    /// The hub's own checksum, if it gives one at the first asking.
    pub fn hubs_checksum(&self) -> Option<String> {
        self.ask_for_checksum().ok().flatten()
    }

    /// Fetches the file into `target`, and returns its checksum. The caller holds the file's lock.
    /// What has come stays beside it after a failure, for the next run to go on from.
    pub fn into_file(mut self, target: &Path) -> Result<String> {
        let part_path = hidden_beside(target, "part");
        let mut part = File::options().write(true).create(true).truncate(false).open(&part_path)?;
        let fetched = self.keep_trying(&mut part, &part_path);
        let is_empty = part.metadata()?.len() == 0;
        drop(part);
        if fetched.is_ok() {
            fs::rename(&part_path, target)?;
        } else if is_empty || self.checksum.is_none() {
            fs::remove_file(&part_path)?;
        }
        fetched
    }

    fn keep_trying(&mut self, part: &mut File, part_path: &Path) -> Result<String> {
        let usual_patience = self.patience;
        let mut most_bytes = part.metadata()?.len();
        let mut back_offs = BACK_OFF_SECONDS.iter();
        let mut silences = 0;
        for _ in 0..MOST_TRIES {
            let setback = match self.try_once(part).and_then(|resumed| self.verify(part, part_path, resumed)) {
                Ok(checksum) => return Ok(checksum),
                Err(setback) => setback,
            };
            let bytes = part.metadata()?.len();
            let has_got_further = bytes > most_bytes;
            if has_got_further {
                most_bytes = bytes;
                back_offs = BACK_OFF_SECONDS.iter();
                silences = 0;
            }
            let (cause, asked_wait) = match setback {
                Setback::Final(error) => return Err(error),
                Setback::Broken(error) => (error, None),
                Setback::Busy { status, wait_seconds } => (anyhow!("the server is busy ({status})"), wait_seconds),
                Setback::Silence { has_answered } => {
                    let cause = anyhow!("it timed out: the server sent nothing for {} s", self.patience.as_secs_f64());
                    silences += 1;
                    if silences >= MOST_SILENCES {
                        return Err(cause);
                    }
                    self.patience = usual_patience * if has_answered { 1 } else { PATIENCE_WITH_A_MIRROR };
                    (cause, None)
                }
            };
            let Some(back_off) = back_offs.next() else { return Err(cause) };
            let seconds = asked_wait.unwrap_or(*back_off);
            if seconds > LONGEST_WAIT_SECONDS {
                bail!("the server asks for a wait of {seconds} s: run this again then");
            }
            eprintln!("Downloading {}: {cause}; asking again in {seconds} s", self.name);
            std::thread::sleep(Duration::from_secs(seconds));
        }
        bail!("it was cut off {MOST_TRIES} times")
    }

    /// Asks for what `part` lacks, and says whether any of what it held before is still in it.
    fn try_once(&mut self, part: &mut File) -> Result<bool, Setback> {
        if !self.has_asked_for_checksum {
            self.checksum = match self.ask_for_checksum() {
                // Not every mirror answers that question.
                Err(Setback::Broken(_) | Setback::Final(_)) => None,
                answer => answer?,
            };
            self.has_asked_for_checksum = true;
        }
        // With neither, nothing would show that the two halves were of different versions.
        let can_resume = self.checksum.is_some() || self.version.is_some();
        let held = if can_resume { part.metadata()?.len() } else { 0 };
        let mut request = self.agent().get(self.url);
        if held > 0 {
            request = request.header("range", format!("bytes={held}-"));
            if let Some(version) = self.version.as_ref().filter(|_| self.checksum.is_none()) {
                request = request.header("if-range", version);
            }
        }
        let response = unless_busy(request.call().map_err(|error| Setback::of(error, false))?)?;
        let (start, length) = match (response.status(), content_range(&response)) {
            (StatusCode::OK, _) => (0, response.body().content_length()),
            (StatusCode::PARTIAL_CONTENT, Some((start, length))) if start <= held => (start, length),
            // All of it may have come before the last run was killed.
            (StatusCode::RANGE_NOT_SATISFIABLE, _) if held > 0 && self.checksum.is_some() => return Ok(true),
            (StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE, _) => {
                part.set_len(0)?;
                return Err(Setback::Broken(anyhow!("the server sent another part than was asked for")));
            }
            (status, _) => return Err(Setback::Final(anyhow!("the server answers {status}"))),
        };
        if length.is_some_and(|length| length > MODEL_LIMIT_BYTES) {
            return Err(Setback::Final(anyhow!(TOO_LARGE)));
        }
        self.version = header(&response, "etag").filter(|tag| !tag.starts_with("W/")).map(str::to_owned);
        part.set_len(start)?;
        part.seek(SeekFrom::Start(start))?;
        self.receive(response, part, start, length).map(|()| start > 0)
    }

    fn receive(&self, response: Response, part: &mut File, start: u64, length: Option<u64>) -> Result<(), Setback> {
        let message = format!("Downloading {}", self.name);
        let bar = progress_bar(length.unwrap_or(0), message.clone(), "{bytes}/{total_bytes}");
        let bar = bar.with_position(start).with_finish(ProgressFinish::AndClear);
        if bar.is_hidden() && start == 0 {
            eprintln!("{message}");
        }
        let mut body = response.into_body().into_reader();
        let mut buffer = vec![0; CHUNK_BYTES];
        let mut held = start;
        while let count @ 1.. = body.read(&mut buffer).map_err(|error| Setback::of(error.into(), true))? {
            held += count as u64;
            if held > MODEL_LIMIT_BYTES {
                part.set_len(0)?;
                return Err(Setback::Final(anyhow!(TOO_LARGE)));
            }
            part.write_all(&buffer[..count])?;
            bar.set_position(held);
            ensure_not_cancelled().map_err(Setback::Final)?;
        }
        if length.is_some_and(|length| held < length) {
            return Err(Setback::Broken(anyhow!("only a part of it came")));
        }
        Ok(())
    }

    fn verify(&self, part: &File, part_path: &Path, was_resumed: bool) -> Result<String, Setback> {
        part.sync_all()?;
        if part.metadata()?.len() == 0 {
            return Err(Setback::Final(anyhow!("the server sent an empty file")));
        }
        let found = checksum_of_file(part_path).context("cannot read it back").map_err(Setback::Final)?;
        if self.checksum.as_ref().is_none_or(|checksum| *checksum == found) {
            return Ok(found);
        }
        part.set_len(0)?;
        // The fault may lie in what was kept from before.
        Err(if was_resumed {
            Setback::Broken(anyhow!("its checksum is wrong"))
        } else {
            Setback::Final(anyhow!("its checksum is wrong: try again"))
        })
    }
}
