//! The manual shows only code that is compiled, and links only to files that exist.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

fn files(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let is_generated = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with('.') || ["target", "bin", "obj", "dist"].contains(&&*name)
    };
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).filter(|path| !is_generated(path));
    let paths = paths.flat_map(|path| if path.is_dir() { files(&path, extension) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn squeeze(code: &str) -> String {
    code.split_whitespace().collect()
}

#[test]
fn every_code_block_is_quoted_from_a_source_file() {
    let mut checked = 0;
    for (language, extension) in [("rust", "rs"), ("c", "c"), ("csharp", "cs")] {
        let sources: Vec<_> =
            files(&root(), extension).iter().map(|file| squeeze(&fs::read_to_string(file).unwrap())).collect();
        for page in files(&root(), "md") {
            for rest in fs::read_to_string(&page).unwrap().split(&format!("```{language}\n")).skip(1) {
                let block = rest.split("```").next().unwrap();
                let is_quoted = sources.iter().any(|source| source.contains(&squeeze(block)));
                assert!(is_quoted, "{} shows code that is in no .{extension} file:\n{block}", page.display());
                checked += 1;
            }
        }
    }
    assert!(checked >= 2, "the README's examples were not found");
}

#[test]
fn every_link_leads_to_a_file() {
    for page in files(&root(), "md") {
        for rest in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = rest.split([')', '#']).next().unwrap();
            let exists = target.contains("://") || page.parent().unwrap().join(target).exists();
            assert!(exists, "{} links to {target}, which does not exist", page.display());
        }
    }
}
