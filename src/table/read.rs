//! From the cells of an imported sheet to typed rows.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use foldhash::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;

use super::answer::{Answer, Graph, WorstCase};
use super::columns::{BY_SHAPE_FIELDS, Columns, Kind};
use super::sets::Sets;
use super::{Row, Table};
use crate::analysis::{Status, Wanted, analyze};
use crate::control::{Control, check_free_memory};
use crate::disk;
use crate::error::{Error, Result, bad_input};
use crate::graph::{Counts, arrangements, factorial};
use crate::puzzle::{Layout, Puzzle};
use crate::search;
use crate::setting::Setting::Out;
use crate::sheet::{Decimal, Line, Sheet};

/// The columns by which the header of either kind of table is found.
const SOUGHT: [&str; 6] = ["puzzle", "wagons", "s", "headshunt", "capacities", "status"];
/// The significant digits that a spreadsheet keeps of a number.
const KEPT_DIGITS: usize = 15;

/// The memory for `rows` that are `text` bytes long in all. It covers the worst moment, when a
/// file that the user has saved is read beside the table that a sweep holds.
pub(crate) fn memory_of_rows(rows: usize, text: u64) -> u128 {
    1700 * rows as u128 + 5 * u128::from(text)
}

/// The same for the rows of a file, which are counted as it goes by.
fn memory_of_text(mut text: impl BufRead) -> io::Result<u128> {
    let (mut feeds, mut returns, mut length) = (0, 0, 0);
    while let part @ [_, ..] = text.fill_buf()? {
        feeds += part.iter().filter(|&&byte| byte == b'\n').count();
        returns += part.iter().filter(|&&byte| byte == b'\r').count();
        let read = part.len();
        length += read as u64;
        text.consume(read);
    }
    Ok(memory_of_rows(feeds.max(returns), length))
}

impl Table {
    /// Reads a table's file.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        Self::parse(&bytes).map_err(|error| error.within(path.display()))
    }

    /// The memory that it takes to read a table's file and keep it, without reading it in.
    pub fn memory_of_file(path: &Path) -> Result<u128> {
        let measure = || memory_of_text(BufReader::new(File::open(path)?));
        if path.is_file() { measure().map_err(Error::file(path)) } else { Ok(0) }
    }

    /// Refuses files of tables that are too many for the free memory, before any is read.
    pub fn check_files(paths: &[impl AsRef<Path>]) -> Result<()> {
        let bytes = paths.iter().map(|path| Self::memory_of_file(path.as_ref()));
        check_free_memory(bytes.sum::<Result<_>>()?, "reading the tables")
    }

    /// Reads the bytes of a table's file. An empty file is an empty table. A count that a
    /// spreadsheet has rounded is computed afresh.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = bytes.strip_prefix(crate::sheet::BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii();
        let is_torn_header = |kind| {
            let header = Columns { kind, by_shape: false }.fields().join(",");
            text.len() < header.len() && header.as_bytes().starts_with(text)
        };
        if is_torn_header(Kind::Diameters) || is_torn_header(Kind::WorstCases) {
            return Ok(Self::default());
        }
        check_free_memory(memory_of_text(bytes)?, "the table")?;
        let sheet = Sheet::parse(bytes, &SOUGHT).map_err(|error| {
            if Sheet::has_header(bytes, &SOUGHT) { error } else { error.within(NO_TABLE) }
        })?;
        Source::new(&sheet)?.table()
    }

    /// The same, or `None` if the file lacks the columns of either kind of table.
    pub(crate) fn parse_if_any(bytes: &[u8]) -> Result<Option<Self>> {
        is_table(bytes).then(|| Self::parse(bytes)).transpose()
    }

    /// Refuses if the file at `path` is a sweep's table, which no other result may replace.
    pub fn refuse_to_replace(path: &Path) -> Result<()> {
        if is_table(&disk::head(path)) {
            bad_input!(
                "{} is a sweep's table, which only a sweep or a merge writes; give another {Out}",
                path.display()
            );
        }
        Ok(())
    }
}

fn is_table(bytes: &[u8]) -> bool {
    let has_header = |kind| Sheet::has_header(bytes, &Columns { kind, by_shape: false }.fields());
    has_header(Kind::Diameters) || has_header(Kind::WorstCases)
}

const NO_TABLE: &str = "this is not a sweep table";

/// A sheet, and which of its columns holds what.
struct Source<'a> {
    sheet: &'a Sheet,
    columns: Columns,
    places: HashMap<&'static str, usize>,
    notes: Vec<usize>,
    /// For counting again.
    control: Control,
}

impl<'a> Source<'a> {
    fn new(sheet: &'a Sheet) -> Result<Self> {
        let missing = |kind| {
            let mut fields = Columns { kind, by_shape: false }.fields();
            fields.retain(|field| matches!(sheet.find(field), Ok(None)));
            fields
        };
        let kind = match [Kind::Diameters, Kind::WorstCases].map(missing) {
            [a, b] if a.is_empty() && b.is_empty() => {
                bad_input!("it has diameters and worst cases; one file holds one kind")
            }
            [a, _] if a.is_empty() => Kind::Diameters,
            [_, b] if b.is_empty() => Kind::WorstCases,
            [a, b] => {
                let fields = std::cmp::min_by_key(a, b, Vec::len).join(", ");
                bad_input!("{NO_TABLE}: it has no column {fields}")
            }
        };
        // A user's own column may have one of these names.
        let holds_numbers = |field: &&str| {
            let Ok(Some(place)) = sheet.find(field) else { return false };
            sheet.rows().iter().all(|line| sheet.decimal(line, place).is_ok())
        };
        let by_shape = kind == Kind::Diameters && BY_SHAPE_FIELDS.iter().all(holds_numbers);
        let columns = Columns { kind, by_shape };
        let mut places = HashMap::default();
        for field in columns.fields() {
            places.insert(field, sheet.column(field)?);
        }
        let notes = (0..sheet.headings().len()).filter(|place| !places.values().contains(place));
        Ok(Self { notes: notes.collect(), sheet, columns, places, control: Control::default() })
    }

    fn table(&self) -> Result<Table> {
        let mut table = Table::new(self.columns, []);
        let headings = self.sheet.headings();
        table.note_columns = self.notes.iter().map(|&place| headings[place].clone()).collect();
        table.titles = self.sheet.titles().to_vec();
        table.has_byte_order_mark = self.sheet.has_byte_order_mark();
        for line in self.sheet.rows() {
            let cells = Cells { source: self, line };
            if cells.are_torn() {
                table.left_out.push(format!("line {}, which is torn", line.number()));
            } else {
                table.insert(cells.row()?);
            }
        }
        Ok(table)
    }
}

/// The cells of one line, by the names of their columns.
struct Cells<'a> {
    source: &'a Source<'a>,
    line: &'a Line,
}

/// What a cell shows of a count.
enum Count {
    Missing,
    Exact(BigUint),
    Rounded,
}

impl Count {
    /// The count as it stands, or by `count_again` if it has been rounded.
    fn or_again(self, count_again: impl FnOnce() -> Option<BigUint>) -> Option<BigUint> {
        match self {
            Self::Missing => None,
            Self::Exact(count) => Some(count),
            Self::Rounded => count_again(),
        }
    }
}

impl Cells<'_> {
    fn row(&self) -> Result<Row> {
        if self.text("status").is_empty() && self.text("capacities").is_empty() {
            bad_input!(
                "line {}: this is no row; a title goes above the header, and a note in a column of its own",
                self.line.number()
            );
        }
        let status = self.status()?;
        let layout = self.layout()?;
        let answer = match self.source.columns.kind {
            Kind::Diameters => Answer::Graph(self.graph(&layout)?),
            Kind::WorstCases => Answer::WorstCase(self.worst_case(&layout)?),
        };
        let mut row = Row::new(layout, status, answer);
        row.notes = self.source.notes.iter().map(|&place| self.line.bytes(place).into()).collect();
        if self.source.columns.kind == Kind::Diameters {
            row.misquotation = self.misquotation(&row)?;
        }
        Ok(row)
    }

    /// What the paper predicts is worked out afresh, but a cell that says otherwise must not pass
    /// unnoticed, nor a note that was typed over one vanish.
    fn misquotation(&self, row: &Row) -> Result<Option<String>> {
        let bound = self.small("upper_bound")?.map(|bound| bound.to_string());
        let text = self.text("predicted_connected");
        let is_capital = |c: char| c.is_alphabetic() && !c.is_lowercase();
        let predicted = match &*text.to_ascii_lowercase() {
            "true" | "1" => Some(true.to_string()),
            "false" | "0" => Some(false.to_string()),
            // A spreadsheet writes true and false in its own language, in capitals.
            _ if text.chars().all(|c| is_capital(c) || "\u{fffd}01".contains(c)) => None,
            _ => return Err(self.fault("predicted_connected", "is not true or false")),
        };
        let cells = [("predicted_connected", predicted), ("upper_bound", bound)];
        Ok(cells.into_iter().find_map(|(field, cell)| {
            let (cell, fresh) = (cell?, row.cell(field));
            let shown = if fresh.is_empty() { "empty" } else { &fresh };
            (cell != fresh).then(|| format!("{field} is {shown}, not {cell}"))
        }))
    }

    /// Whether this is the start of a row that a sweep was writing: a last line with no line
    /// break, which stops short of its status. A power cut can leave zero bytes after it.
    fn are_torn(&self) -> bool {
        if self.line.is_ended() || self.status().is_ok() {
            return false;
        }
        let is_start_of = |word: &str, field| word.starts_with(self.text(field).trim_matches('\0'));
        let (fields, puzzle) = (self.source.columns.fields(), self.text("puzzle"));
        fields.iter().map(|field| self.source.places[field]).eq(0..fields.len())
            && ["inglenook:", "cards:"]
                .iter()
                .any(|it| is_start_of(it, "puzzle") || puzzle.starts_with(it))
            && Status::ALL.iter().any(|status| is_start_of(status.word(), "status"))
            && self.source.notes.iter().all(|&place| self.line.bytes(place).is_empty())
    }

    fn status(&self) -> Result<Status> {
        let text = self.text("status");
        let letters = text.bytes().map(|it| if b" -".contains(&it) { b'_' } else { it });
        let letters = letters.map(|letter| letter.to_ascii_lowercase());
        match Status::ALL.into_iter().find(|status| status.word().bytes().eq(letters.clone())) {
            Some(status) => Ok(status),
            None => Err(self.fault("status", "is not exact, timed_out, too_large or counted")),
        }
    }

    fn layout(&self) -> Result<Layout> {
        let needed = |field| self.small(field)?.ok_or_else(|| self.fault(field, "is no number"));
        let text = self.text("puzzle").to_lowercase();
        let (word, colours) = text.split_once(':').map_or((&*text, None), |(a, b)| (a, Some(b)));
        let (puzzle, mut capacities) = match word.trim() {
            "inglenook" => (Puzzle::Inglenook, vec![needed("headshunt")?]),
            "cards" if self.text("headshunt").is_empty() => (Puzzle::Cards, Vec::new()),
            "cards" => return Err(self.fault("headshunt", "is given, but cards have none")),
            _ => return Err(self.fault("puzzle", "is not inglenook or cards")),
        };
        // A single siding's length is a number, which a spreadsheet may have formatted.
        let s = needed("s")?;
        if puzzle == Puzzle::Inglenook && s == 1 {
            capacities.push(needed("capacities")?);
        } else {
            for word in self.text("capacities").split_whitespace() {
                let not_a_list = |_| self.fault("capacities", "is not a list such as 3 3 5");
                capacities.push(word.parse().map_err(not_a_list)?);
            }
        }
        let layout = Layout::new(puzzle, needed("wagons")?, capacities).map_err(|cause| {
            Error::BadInput(format!("line {}: the row is no puzzle: {cause}", self.line.number()))
        })?;
        if !layout.sidings().is_sorted() {
            return Err(self.fault("capacities", "do not ascend"));
        }
        if s != layout.tracks() - 1 {
            return Err(self.fault("s", "does not fit the capacities"));
        }
        match colours.map(|colours| colours.trim().parse()) {
            None => Ok(layout),
            Some(Ok(colours)) if (1..layout.wagons()).contains(&colours) => {
                layout.with_colours(colours)
            }
            Some(_) => Err(self.fault("puzzle", "needs a number of colours from 1 to w − 1")),
        }
    }

    fn graph(&self, layout: &Layout) -> Result<Graph> {
        let orders = || arrangements(&layout.colour_sizes());
        let is_multiple = |count: &BigUint| count % orders() == BigUint::ZERO;
        // Multiples of w! end in zeros, but then so do numbers that have been cut short.
        let is_sure = |count: &BigUint| !ends_in_zeros(count) && is_multiple(count);
        let divides = |count: &BigUint| !layout.has_alike() && orders() % count == BigUint::ZERO;
        let counts = || Counts::by_names(layout).ok();
        let components = || analyze(layout, Wanted::Counts, &self.source.control).ok()?.components;
        let mut graph = Graph {
            positions: self.count("positions", is_sure)?.or_again(|| Some(counts()?.positions)),
            edges: self.count("edges", is_sure)?.or_again(|| Some(counts()?.edges)),
            components: self.count("components", divides)?.or_again(components),
            diameter: self.small("diameter")?,
            component_diameter: self.small("component_diameter")?,
            diameter_at_least: self.small("diameter_at_least")?,
            witnesses: [
                self.position("witness_from", layout)?,
                self.position("witness_to", layout)?,
            ],
            ..Graph::default()
        };
        if self.source.columns.by_shape {
            graph.radius = self.small("radius")?;
            graph.mean_distance = self.mean("mean_distance")?;
            // These two follow the status, so a line may be torn in them.
            if !self.line.is_ended() && !graph.is_known_by_shape() {
                (graph.radius, graph.mean_distance) = (None, None);
            }
        }
        Ok(graph)
    }

    fn worst_case(&self, layout: &Layout) -> Result<WorstCase> {
        let sets = Sets::new(&self.text("from"), &self.text("to"));
        let within_line = |error: Error| error.within(format_args!("line {}", self.line.number()));
        let [starts, goals] = sets.on(layout).map_err(within_line)?;
        let spare = layout.spare_wagons([&starts, &goals]);
        let is_multiple = |count: &BigUint| count % factorial(spare) == BigUint::ZERO;
        let count_again = || search::count_positions(layout, &[starts], &self.source.control).ok();
        Ok(WorstCase {
            starts: self.count("starts", |_| false)?.or_again(count_again),
            // Only a search can count these again, so that is left to a sweep.
            unreachable: self.count("unreachable", is_multiple)?.or_again(|| None),
            worst: self.small("worst")?,
            mean: self.mean("mean")?,
            hardest: self.position("hardest", layout)?,
            from: sets.from,
            to: sets.to,
        })
    }

    fn text(&self, field: &str) -> Cow<'_, str> {
        self.line.value(self.source.places[field]).unwrap_or_default()
    }

    fn fault(&self, field: &str, complaint: &str) -> Error {
        let place = self.source.places[field];
        let error = Error::BadInput(format!("{:?} {complaint}", self.line.text(place)));
        self.source.sheet.blame(self.line, place, error)
    }

    /// A count. One that has more digits than a spreadsheet keeps is exact only if it `is_sure`.
    fn count(&self, field: &str, is_sure: impl Fn(&BigUint) -> bool) -> Result<Count> {
        let Some(number) = self.source.sheet.count(self.line, self.source.places[field])? else {
            return Ok(Count::Missing);
        };
        Ok(match number.to_whole() {
            Some(count) if count < beyond_kept_digits() || is_sure(&count) => Count::Exact(count),
            _ => Count::Rounded,
        })
    }

    /// A number of wagons or moves.
    fn small(&self, field: &str) -> Result<Option<usize>> {
        match self.count(field, |_| false)? {
            Count::Missing => Ok(None),
            Count::Exact(count) if let Ok(small) = usize::try_from(&count) => Ok(Some(small)),
            _ => Err(self.fault(field, "is not an exact whole number")),
        }
    }

    fn mean(&self, field: &str) -> Result<Option<Decimal>> {
        self.source.sheet.decimal(self.line, self.source.places[field])
    }

    /// A better row would replace this cell, so it must not hold a note.
    fn position(&self, field: &str, layout: &Layout) -> Result<String> {
        let text = self.text(field);
        if text.chars().any(char::is_alphabetic)
            && !(layout.has_names() && layout.position(&text).is_ok())
        {
            return Err(self.fault(field, "is not a position; notes go in a column of their own"));
        }
        Ok(text.into())
    }
}

fn beyond_kept_digits() -> BigUint {
    10_u64.pow(KEPT_DIGITS as u32).into()
}

/// Whether a long number has only zeros where a spreadsheet would have left no other digits.
fn ends_in_zeros(count: &BigUint) -> bool {
    count.to_string().bytes().skip(KEPT_DIGITS).all(|digit| digit == b'0')
}
