//! Fetching models from the model hub, once.

use super::{PendingFile, hex};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sha2::{Digest, Sha256};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use ureq::tls::{RootCerts, TlsConfig};

const MODEL_LIMIT_BYTES: u64 = 1 << 30;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(60);
const BODY_TIMEOUT: Duration = Duration::from_secs(30 * 60);
const SHA256_HEX_DIGITS: usize = 64;
const CHUNK_BYTES: usize = 1 << 16;

#[derive(Debug, Clone)]
pub struct Hub {
    pub endpoint: String,
    pub folder: PathBuf,
    pub offline: bool,
}

/// A bar on standard error, drawn only on a terminal. `counts` is an indicatif template.
pub fn progress_bar(length: u64, message: String, counts: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{msg}} [{{wide_bar}}] {counts}, {{eta}} left"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(length).with_style(style).with_message(message)
}

impl Hub {
    pub fn new(cache: &Path, offline: bool) -> Self {
        let endpoint = std::env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
        Self { endpoint, folder: cache.join("models"), offline }
    }

    pub fn path(&self, repository: &str, file: &str) -> PathBuf {
        self.folder.join(repository).join(file)
    }

    /// The file on disk, downloaded if need be. Without a `checksum` of ours, the hub's own is checked if it gives one.
    pub fn fetch(&self, repository: &str, file: &str, checksum: Option<&str>) -> Result<PathBuf> {
        let path = self.path(repository, file);
        let name = file.rsplit('/').next().unwrap_or(file);
        if !path.is_file() {
            ensure!(!self.offline, "{name} has not been downloaded, and --offline forbids it");
            let url = format!("{}/{repository}/resolve/main/{file}", self.endpoint.trim_end_matches('/'));
            download(&url, &path, name, checksum)
                .with_context(|| format!("cannot download {name} from {repository}"))?;
        }
        Ok(path)
    }

    /// Fetches and opens a model. One that was damaged on disk is fetched again.
    pub fn open<T>(
        &self,
        repository: &str,
        file: &str,
        checksum: Option<&str>,
        open: impl Fn(&Path) -> Result<T>,
    ) -> Result<T> {
        let path = self.fetch(repository, file, checksum)?;
        open(&path).or_else(|error| {
            ensure!(!self.offline, "{} is damaged ({error}): run once without --offline", path.display());
            std::fs::remove_file(&path)?;
            open(&self.fetch(repository, file, checksum)?)
        })
    }
}

fn header(response: &ureq::http::Response<ureq::Body>, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.trim_matches('"').to_owned())
}

fn download(url: &str, path: &Path, name: &str, checksum: Option<&str>) -> Result<()> {
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_recv_response(Some(RESPONSE_TIMEOUT))
        .timeout_recv_body(Some(BODY_TIMEOUT))
        .build();
    let agent = ureq::Agent::from(config);
    // The hub gives a large file's checksum as it redirects to it.
    let hubs_own = || {
        let redirect = agent.head(url).config().max_redirects(0).build().call().ok()?;
        header(&redirect, "x-linked-etag").filter(|tag| tag.len() == SHA256_HEX_DIGITS)
    };
    let checksum = checksum.map(str::to_owned).or_else(hubs_own);
    let mut response = agent.get(url).call()?;
    let length = header(&response, "content-length").and_then(|length| length.parse::<u64>().ok());
    ensure!(length.unwrap_or(0) <= MODEL_LIMIT_BYTES, "it is larger than 1 GB");
    let bar = progress_bar(length.unwrap_or(0), format!("Downloading {name}"), "{bytes}/{total_bytes}");
    if bar.is_hidden() {
        eprintln!("Downloading {name}");
    }
    let pending = PendingFile::new(path)?;
    let mut file = std::fs::File::create(pending.path())?;
    let mut body = bar.wrap_read(response.body_mut().with_config().limit(MODEL_LIMIT_BYTES).reader());
    let mut digest = Sha256::new();
    let mut buffer = vec![0; CHUNK_BYTES];
    while let count @ 1.. = body.read(&mut buffer)? {
        digest.update(&buffer[..count]);
        file.write_all(&buffer[..count])?;
    }
    bar.finish_and_clear();
    let found = hex(&digest.finalize());
    ensure!(checksum.is_none_or(|sum| sum == found), "its checksum is wrong: try again");
    drop(file);
    pending.finish()
}
