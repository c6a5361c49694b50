//! The layout of each row of a list of problems: what its cells say, and else what the caller does.

use foldhash::HashMap;

use crate::error::{Error, Result, bad_input};
use crate::puzzle::{Description, Layout, Puzzle, parse_capacities};
use crate::sheet::{Line, Sheet};

/// Finds the layouts of a sheet's rows, in order.
pub struct Layouts<'a> {
    sheet: &'a Sheet,
    /// The column of the starts.
    from: usize,
    /// Those of the [`HEADINGS`] that the sheet has, with their columns.
    columns: Vec<(&'static str, usize)>,
    given: &'a Description,
    /// The first row of each description may name the wagons for all.
    known: HashMap<Description, Layout>,
    /// What the user should know of how the rows were read.
    pub remarks: Vec<String>,
    has_overruled: bool,
}

/// The last two are a sweep's, and come last since their meaning depends on the others.
const HEADINGS: [&str; 6] = ["wagons", "headshunt", "sidings", "piles", "puzzle", "capacities"];

impl<'a> Layouts<'a> {
    pub fn new(sheet: &'a Sheet, from: usize, given: &'a Description) -> Result<Self> {
        given.check_one_puzzle()?;
        let mut columns = Vec::new();
        for heading in HEADINGS {
            columns.extend(sheet.find(heading)?.map(|column| (heading, column)));
        }
        let known = HashMap::default();
        Ok(Self { sheet, from, columns, given, known, remarks: Vec::new(), has_overruled: false })
    }

    pub fn of(&mut self, row: &Line) -> Result<Layout> {
        let (own, puzzle) = self.cells(row)?;
        let description = self.completed(&own, puzzle);
        let in_line = |error: Error| error.within(format_args!("line {}", row.number()));
        if puzzle == Puzzle::Cards && description.piles.is_none() {
            return Err(in_line(Error::BadInput("cards need piles or capacities".into())));
        }
        if !self.known.contains_key(&description) {
            description.with_wagons(1).map_err(in_line)?;
            let start = row.text(self.from);
            let layout = match self.named_by_start(&description, &start) {
                Some(layout) => {
                    let layout = layout.map_err(|error| self.sheet.blame(row, self.from, error))?;
                    let remark = Description::of_wagons_named(&layout);
                    self.remarks.extend(remark.filter(|remark| !self.remarks.contains(remark)));
                    layout
                }
                None => description.layout().map_err(in_line)?,
            };
            if !self.has_overruled && self.overrules(&description) {
                self.has_overruled = true;
                self.remarks.push(format!(
                    "a row's own layout counts where it differs from the one given, first on line {}: {layout}",
                    row.number()
                ));
            }
            self.known.insert(description.clone(), layout);
        }
        Ok(self.known[&description].clone())
    }

    /// What the cells of a row say, and which puzzle it is.
    fn cells(&self, row: &Line) -> Result<(Description, Puzzle)> {
        let mut own = Description::default();
        let mut puzzle = None;
        let usual = if self.given.piles.is_some() { Puzzle::Cards } else { Puzzle::Inglenook };
        for &(heading, column) in &self.columns {
            let Some(text) = row.value(column) else { continue };
            let blame = |error| self.sheet.blame(row, column, error);
            let number = || {
                let count = self.sheet.count(row, column)?.and_then(|count| count.to_whole());
                let count = count.and_then(|count| usize::try_from(count).ok());
                count.ok_or_else(|| blame(Error::BadInput(format!("{text:?} is no whole number"))))
            };
            let implied = match heading {
                "wagons" => None,
                "headshunt" | "sidings" => Some(Puzzle::Inglenook),
                "piles" => Some(Puzzle::Cards),
                "puzzle" => {
                    let (named, colours) = parse_puzzle(&text).map_err(blame)?;
                    own.colours = colours;
                    Some(named)
                }
                _ => puzzle.or(Some(usual)),
            };
            if puzzle.zip(implied).is_some_and(|(before, now)| before != now) {
                return Err(blame(Error::BadInput(
                    "the row is both an inglenook and cards".into(),
                )));
            }
            puzzle = puzzle.or(implied);
            match heading {
                "wagons" => own.wagons = Some(number()?),
                "headshunt" => own.headshunt = Some(number()?),
                "puzzle" => {}
                _ => {
                    let tracks = parse_capacities(&text).map_err(blame)?;
                    let part = if puzzle == Some(Puzzle::Cards) {
                        &mut own.piles
                    } else {
                        &mut own.sidings
                    };
                    if *part.get_or_insert_with(|| tracks.clone()) != tracks {
                        return Err(blame(Error::BadInput("the row has other lengths too".into())));
                    }
                }
            }
        }
        Ok((own, puzzle.unwrap_or(usual)))
    }

    /// `own`, with those of the given parts that it lacks and that suit it.
    fn completed(&self, own: &Description, puzzle: Puzzle) -> Description {
        let mut whole = self.given.clone();
        match puzzle {
            Puzzle::Cards => (whole.headshunt, whole.sidings) = (None, None),
            Puzzle::Inglenook => whole.piles = None,
        }
        whole.names.take_if(|names| own.wagons.is_some_and(|wagons| wagons != names.len()));
        // Colours take the place of names, but not of the number of wagons that those gave.
        let named = whole.names.take_if(|_| own.colours.is_some()).map(|names| names.len());
        Description {
            wagons: own.wagons.or(whole.wagons).or(named),
            headshunt: own.headshunt.or(whole.headshunt),
            sidings: own.sidings.clone().or(whole.sidings),
            piles: own.piles.clone().or(whole.piles),
            colours: own.colours.or(whole.colours),
            names: whole.names,
        }
    }

    /// Whether a row's `description` has changed or dropped a part that was given.
    fn overrules(&self, description: &Description) -> bool {
        fn differs<T: PartialEq>(given: &Option<T>, used: &Option<T>) -> bool {
            given.is_some() && given != used
        }
        differs(&self.given.wagons, &description.wagons)
            || differs(&self.given.headshunt, &description.headshunt)
            || differs(&self.given.sidings, &description.sidings)
            || differs(&self.given.piles, &description.piles)
            || differs(&self.given.names, &description.names)
            || differs(&self.given.colours, &description.colours)
    }

    /// The layout, if it is for `start` to say which wagons there are, or what they are called.
    fn named_by_start(&self, description: &Description, start: &str) -> Option<Result<Layout>> {
        let open = Description { wagons: None, ..description.clone() };
        let layout = open.leaves_wagons_to(start).then(|| open.layout_for_start(start))?;
        let Some(wagons) = description.wagons else { return Some(layout) };
        layout.ok().filter(|layout| layout.has_names() && layout.wagons() == wagons).map(Ok)
    }
}

/// The puzzle, and its colours if it has any, as in `cards:2`.
fn parse_puzzle(text: &str) -> Result<(Puzzle, Option<usize>)> {
    let (word, colours) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
    match (&*word.to_lowercase(), colours.map(str::parse).transpose()) {
        ("inglenook", Ok(colours)) => Ok((Puzzle::Inglenook, colours)),
        ("cards", Ok(colours)) => Ok((Puzzle::Cards, colours)),
        _ => bad_input!("{text:?} is not inglenook or cards; notes need another heading"),
    }
}
