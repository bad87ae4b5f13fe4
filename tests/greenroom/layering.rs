//! The shape of the code itself: no top-level modules import each other in a circle.

use crate::support::project;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

/// Each top-level module, and the others that it names.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// The first name of every path that starts at the crate's root, in a file `depth` modules below it.
fn roots_named(source: &str, depth: usize) -> BTreeSet<String> {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^\s*//.*$").unwrap());
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+|[{},]").unwrap());
    let code = COMMENT.replace_all(source, "");
    let root = Regex::new(&format!(r"\bcrate::|{}", "super::".repeat(depth))).unwrap();
    let mut names = BTreeSet::new();
    for found in root.find_iter(&code) {
        let mut open_braces = 0;
        let mut starts_path = true;
        for token in TOKEN.find_iter(&code[found.end()..]).map(|token| token.as_str()) {
            match token {
                "{" => open_braces += 1,
                "}" => open_braces -= 1,
                "," => starts_path = open_braces == 1,
                name if std::mem::take(&mut starts_path) => _ = names.insert(name.to_owned()),
                _ => {}
            }
            if open_braces == 0 {
                break;
            }
        }
    }
    names
}

fn roots_named_under(path: &Path, depth: usize) -> BTreeSet<String> {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries.flat_map(|entry| roots_named_under(&entry.unwrap().path(), depth + 1)).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return BTreeSet::new();
    }
    roots_named(&std::fs::read_to_string(path).unwrap(), depth - usize::from(path.ends_with("mod.rs")))
}

fn imports() -> Imports {
    let mut imports = Imports::new();
    for entry in project("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let mut named = roots_named_under(&path, 1);
        named.remove(&module);
        imports.entry(module).or_default().extend(named);
    }
    imports
}

/// What is left when the modules that import none of the rest, or that none of the rest import, are taken away.
fn tangled(mut imports: Imports) -> Vec<String> {
    loop {
        let is_loose = |module: &&String| {
            let imports_none = imports[*module].iter().all(|other| !imports.contains_key(other));
            imports_none || imports.values().all(|named| !named.contains(*module))
        };
        match imports.keys().find(is_loose).cloned() {
            Some(module) => imports.remove(&module),
            None => return imports.into_keys().collect(),
        };
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_eq!(tangled(imports()), [""; 0]);
}

#[test]
fn a_circle_would_be_found_however_it_was_imported() {
    let ways =
        ["use crate::capture::Film;", "use crate::{take::{Cue, Take}, capture};", "super::super::capture::still()"];
    for way in ways {
        let mut imports = imports();
        imports.get_mut("export").unwrap().extend(roots_named(way, 2));
        assert_eq!(tangled(imports), ["capture", "export"], "{way}");
    }
}
