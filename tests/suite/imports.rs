//! The modules import one way, in the order of the table in `CONTRIBUTING.md`.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules of each row of the table.
fn rows() -> Vec<Vec<&'static str>> {
    let cells =
        include_str!("../../CONTRIBUTING.md").lines().filter_map(|line| line.strip_prefix("| `"));
    cells.map(|cell| cell.split('|').next().unwrap().split('`').step_by(2).collect()).collect()
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The first word of each path from the crate's root, outside comments.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    paths.map(|path| path.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap())
}

#[test]
fn each_module_imports_only_from_those_above_it() {
    let rows = rows();
    let row_of = |module: &str| rows.iter().position(|row| row.contains(&module));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut checked = 0;
    for file in files(source.clone()) {
        let top = file.strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap();
        let module = top.trim_end_matches(".rs");
        // A module's tests may compare it with any other.
        if ["lib", "main"].contains(&module)
            || file.ends_with("tests.rs")
            || file.extension().unwrap() != "rs"
        {
            continue;
        }
        let own = row_of(module).unwrap_or_else(|| panic!("the table lacks {module}"));
        // Types at the root are those of the first few modules.
        for import in imports(&fs::read_to_string(&file).unwrap())
            .filter(|it| !it.starts_with(char::is_uppercase))
        {
            assert!(
                row_of(import).is_some_and(|row| row <= own),
                "{} imports {import}",
                file.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 500);
}
