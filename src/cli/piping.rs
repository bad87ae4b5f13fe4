//! `-` for a script on standard input, and for an export on standard output.

use crate::production::{Options, Production};
use crate::script::Script;
use crate::storage::TEXT_LIMIT_MB;
use anyhow::{Context, Result, ensure};
use std::io::Read;
use std::path::Path;

pub fn is_a_pipe(path: &Path) -> bool {
    path == Path::new("-")
}

/// `format` is the extension that its file would have.
pub fn read_script(format: &str, options: Options) -> Result<Production> {
    let limit = TEXT_LIMIT_MB << 20;
    let mut bytes = Vec::new();
    std::io::stdin().take(limit + 1).read_to_end(&mut bytes).context("cannot read standard input")?;
    ensure!(bytes.len() as u64 <= limit, "standard input is larger than the limit of {TEXT_LIMIT_MB} MB");
    let name = format!("stdin.{}", format.trim_start_matches('.'));
    Production::of_script(Script::decode_along(Path::new(&name), &bytes, &options.route)?, options)
}

/// Has a file of that kind written, since some formats go back over what they wrote, and then passes it on.
pub fn write_out(extension: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let path = folder.path().join("export").with_extension(extension.trim_start_matches('.'));
    write(&path)?;
    let mut output = std::io::stdout().lock();
    match std::io::copy(&mut std::fs::File::open(path)?, &mut output) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        copied => copied.map(drop).context("cannot write to standard output"),
    }
}
