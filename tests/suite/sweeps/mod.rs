//! Sweeps, and the tables, plots and exports that come of them.

mod arrays;
mod by_shape;
mod crosstabs;
mod editors;
mod export;
mod grids;
mod memory;
mod overnight;
mod own_files;
mod plots;
mod sheets;
mod spreadsheets;
mod stored;
mod tables;
mod worst_cases;

use std::process::Command;

use itertools::Itertools;

use crate::common::{Run, command};

/// An empty folder in which to run the binary.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = command(arguments);
        command.current_dir(&self.0);
        command
    }

    /// Runs the binary, and asserts that it exits with `code` and says `remark`.
    fn expect(&self, arguments: &str, code: i32, remark: &str) -> Run {
        let run = Run::from(self.command(arguments).output().unwrap());
        assert!(run.code == code && run.stderr.contains(remark), "{arguments}: {run:?}");
        run
    }

    /// The standard output of a run that succeeds.
    fn run(&self, arguments: &str) -> String {
        self.expect(arguments, 0, "").stdout
    }

    /// Runs the binary after some commands of the shell, such as `ulimit`.
    #[cfg(unix)]
    fn run_after(&self, commands: &str, arguments: &str) -> Run {
        let script = format!("{commands}; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_inglenook")]).current_dir(&self.0);
        shell.output().unwrap().into()
    }

    /// The names in a folder within it, in order.
    fn list(&self, name: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(name)).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().collect()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }
}

/// The cells under a heading, in a table with no quotation marks.
fn column<'a>(table: &'a str, heading: &str) -> Vec<&'a str> {
    let place = table.lines().next().unwrap().split(',').position(|cell| cell == heading).unwrap();
    table.lines().skip(1).map(|line| line.split(',').nth(place).unwrap()).collect()
}

/// Such a table with these cells of its first row changed.
fn edited(table: &str, changes: &[(&str, &str)]) -> String {
    let mut lines: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    for &(heading, cell) in changes {
        let place = lines[0].iter().position(|&own| own == heading).unwrap();
        lines[1][place] = cell;
    }
    lines.iter().map(|line| line.join(",") + "\n").collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

/// A text as each kind of editor saves it.
fn as_editors_save(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    vec![
        format!("\u{feff}{text}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n").into(),
        text.trim_end().into(),
        windows.into(),
    ]
}
