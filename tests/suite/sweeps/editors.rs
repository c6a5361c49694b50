//! The user saves over a table while a sweep is writing it.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use inglenook::Control;
use inglenook::sweep::{Experiment, Store, Table, TableFile};
use itertools::Itertools;

use super::{Folder, column};

fn row(w: usize) -> Table {
    let experiment = Experiment::parse(&format!("wagons = {w} \n no-diameter = true")).unwrap();
    experiment.run(&Control::default()).unwrap()
}

/// A table that has the rows of one and two wagons, and an editor's copy from between the two.
fn under_way() -> (Folder, TableFile, String) {
    let folder = Folder::new();
    let mut file = TableFile::open(&folder.path("t.csv")).unwrap();
    file.add(row(1)).unwrap();
    let noted = folder.read("t.csv").replace("status", "status,note");
    file.add(row(2)).unwrap();
    assert_eq!(column(&folder.read("t.csv"), "wagons"), ["1", "2"]);
    (folder, file, noted.replace("counted", "counted,mine"))
}

/// Lets the file be looked at, as a sweep does during a long layout, until it has had time to act.
fn idle(file: &mut TableFile) {
    for _ in 0..2 {
        file.add(Table::default()).unwrap();
        std::thread::sleep(Duration::from_millis(320));
    }
    file.add(Table::default()).unwrap();
}

fn assert_whole(folder: &Folder, file: TableFile) {
    drop(file);
    let table = folder.read("t.csv");
    assert_eq!(column(&table, "wagons"), ["1", "2", "3"]);
    assert_eq!(column(&table, "note"), ["mine", "", ""]);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn a_file_saved_by_a_rename_gains_the_rows_that_it_lacks() {
    let (folder, mut file, noted) = under_way();
    folder.write("saved", noted.replace(',', ";"));
    std::fs::rename(folder.path("saved"), folder.path("t.csv")).unwrap();
    file.add(row(3)).unwrap();
    idle(&mut file);
    assert_whole(&folder, file);
}

#[test]
fn a_file_saved_in_place_keeps_its_notes_wherever_the_editor_pauses() {
    let noted = under_way().2;
    let header = noted.find('\n').unwrap() + 1;
    std::thread::scope(|scope| {
        for pause in [0, 20, header, header + 20, noted.len() - 3] {
            let (before, after) = noted.split_at(pause);
            scope.spawn(move || {
                let (folder, mut file, _) = under_way();
                let mut editor = File::create(folder.path("t.csv")).unwrap();
                editor.write_all(before.as_bytes()).unwrap();
                file.add(row(3)).unwrap();
                idle(&mut file);
                editor.write_all(after.as_bytes()).unwrap();
                drop(editor);
                file.save().unwrap();
                assert_whole(&folder, file);
            });
        }
    });
}

#[test]
fn an_edit_that_keeps_the_length_and_the_time_is_not_overwritten() {
    let (folder, mut file, noted) = under_way();
    folder.write("t.csv", noted.replace("mine", "typo"));
    file.save().unwrap();
    file.add(row(3)).unwrap();
    let time = folder.path("t.csv").metadata().unwrap().modified().unwrap();
    folder.write("t.csv", folder.read("t.csv").replace("typo", "mine"));
    File::options().append(true).open(folder.path("t.csv")).unwrap().set_modified(time).unwrap();
    file.save().unwrap();
    assert_whole(&folder, file);
}

#[test]
fn what_cannot_be_read_is_left_alone_and_the_next_run_takes_up_the_rows() {
    let noted = under_way().2;
    let miscounted = noted.replace(",4,3,1,", ",5,3,1,");
    std::thread::scope(|scope| {
        for saved in ["Something else.", "", &miscounted] {
            let noted = &noted;
            scope.spawn(move || {
                let (folder, mut file, _) = under_way();
                folder.write("t.csv", saved);
                file.add(row(3)).unwrap();
                assert!(file.save().unwrap_err().to_string().contains("t.rescued.csv"));
                drop(file);
                assert_eq!(folder.read("t.csv"), saved);
                assert_eq!(column(&folder.read("t.rescued.csv"), "wagons"), ["1", "2", "3"]);

                folder.write("t.csv", noted);
                let mut file = TableFile::open(&folder.path("t.csv")).unwrap();
                file.save().unwrap();
                assert_whole(&folder, file);
            });
        }
    });
}

#[test]
fn notes_copied_over_a_running_sweep_are_kept() {
    let grid = "sweep -w 2..6 -H 1..4 -s 2..3 -m 1..4";
    let folder = Folder::new();
    let whole = folder.run(grid);
    let notes = ["note"].into_iter().chain(std::iter::repeat("mine"));
    let lines = whole.lines().take(200).zip(notes);
    let noted = lines.map(|(line, note)| format!("{line},{note}\n")).join("");
    folder.write("t.csv", &noted);
    let child = folder.start_until(&format!("{grid} --out t.csv"), 201);
    for _ in 0..20 {
        folder.write("t.csv", &noted);
    }
    assert!(child.wait_with_output().unwrap().status.success());
    // The last copy may have come after the end of the sweep.
    folder.run(&format!("{grid} --out t.csv"));
    let table = folder.read("t.csv");
    assert_eq!(table.matches("mine").count(), 199);
    assert_eq!(column(&table, "diameter"), column(&whole, "diameter"));
}

#[cfg(unix)]
#[test]
fn an_older_table_copied_there_before_a_signal_costs_no_row() {
    let folder = Folder::new();
    let older = folder.run("sweep -w 2 -m 4,4,5 --engine reference");
    // The reference search would need hours for the last layout, which the referee has no room for.
    let child = folder
        .start_until("sweep -w 2..4,10 -m 4,4,5 --engine reference --memory 1G --out t.csv", 4);
    folder.write("t.csv", older);
    let run = super::overnight::signalled(child, "TERM");
    assert!(run.code == 130 && run.stderr.contains("Every finished row is saved"), "{run:?}");
    assert_eq!(column(&folder.read("t.csv"), "wagons"), ["2", "3", "4"]);
}

#[cfg(windows)]
#[test]
fn a_spreadsheet_that_keeps_writers_out_costs_no_row() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_NOTHING: u32 = 0;
    const SHARE_READ: u32 = 1;
    const SHARE_READ_AND_WRITE: u32 = 3;
    for sharing in [SHARE_NOTHING, SHARE_READ, SHARE_READ_AND_WRITE] {
        let (folder, mut file, noted) = under_way();
        let mut options = File::options();
        let options = options.read(true).write(true).share_mode(sharing);
        let mut spreadsheet = options.open(folder.path("t.csv")).unwrap();
        file.add(row(3)).unwrap();
        spreadsheet.set_len(0).unwrap();
        spreadsheet.write_all(noted.as_bytes()).unwrap();
        idle(&mut file);
        assert!(file.save().unwrap_err().to_string().contains("t.rescued.csv"), "{sharing}");
        assert_eq!(column(&folder.read("t.rescued.csv"), "wagons"), ["1", "2", "3"]);
        drop(spreadsheet);
        file.save().unwrap();
        assert_whole(&folder, file);
    }
}
