//! `inglenook design`.

use inglenook::puzzle::Layout;
use inglenook::{Error, Result, theory};
use itertools::Itertools;
use serde_json::json;

use super::analyze::{explanation, print_fields};
use super::options::Capacities;
use super::output::{self, Format};
use super::{Answer, Out};

/// Find the most wagons that some tracks allow, or the shortest tracks for some wagons
///
/// The answers come from Theorem 1 and Lemma 2. With -w or -s and no lengths, it lists the minimal
/// designs. Otherwise it gives the most wagons, and with -w it says whether so many work.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  inglenook design -H 4 -m 4,5,6      # the most wagons
  inglenook design -w 10 -H 3 -s 3    # the shortest sidings
  inglenook design -w 10 -s 2 --piles # the shortest three piles")]
pub struct Args {
    /// How many wagons or cards [default: 8]
    #[arg(short, long, value_name = "N")]
    wagons: Option<usize>,
    /// How many wagons the headshunt holds beside the engine [default: 3]
    #[arg(short = 'H', long, value_name = "N")]
    headshunt: Option<usize>,
    /// How many wagons each siding holds [default: 3,3,5]
    #[arg(short = 'm', long, value_name = "N,N,...")]
    sidings: Option<Vec<Capacities>>,
    /// Find the lengths of N sidings, or of N + 1 piles [default: 3]
    #[arg(short, value_name = "N", conflicts_with = "sidings", value_parser = clap::value_parser!(u32).range(1..))]
    s: Option<u32>,
    /// Play Cards in Piles, with piles of these capacities, or of capacities to be found
    #[arg(long, value_name = "N,N,...", num_args = 0..=1, conflicts_with_all = ["headshunt", "sidings"])]
    piles: Option<Vec<Capacities>>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self, out: Out) -> Result<Answer> {
        let classic = Layout::classic();
        let wagons = self.wagons.unwrap_or(classic.wagons());
        let headshunt = self.headshunt.unwrap_or(classic.capacities()[0]);
        let s = self.s.map_or(classic.sidings().len(), |s| s as usize);
        let sidings =
            &self.sidings.as_deref().map_or(classic.sidings().to_vec(), Capacities::joined);
        match &self.piles.as_deref().map(Capacities::joined) {
            Some(piles) if piles.is_empty() => {
                self.list(out, "minimal_piles", &theory::minimal_piles(wagons, s + 1)?)
            }
            Some(_) if self.s.is_some() => Err(Error::BadInput(
                "-s asks for capacities to be found, so give --piles without any".into(),
            )),
            Some(piles) => self.assess(out, |cards| Layout::cards(cards, piles)),
            None if self.sidings.is_none() && (self.wagons.is_some() || self.s.is_some()) => {
                self.list(out, "minimal_sidings", &theory::minimal_sidings(wagons, headshunt, s)?)
            }
            None => self.assess(out, |wagons| Layout::inglenook(wagons, headshunt, sidings)),
        }?;
        Ok(Answer::Yes)
    }

    fn list(&self, out: Out, key: &str, designs: &[Vec<usize>]) -> Result<()> {
        if designs.is_empty() {
            output::note(
                "No lengths work: to change the order takes three sidings or piles, or two sidings and a headshunt of 2 or more.",
            );
        }
        if self.format == Format::Json {
            return output::json(out, &json!({ key: designs }));
        }
        writeln!(out, "{key}{}", if designs.is_empty() { "  none" } else { "" })?;
        Ok(designs.iter().try_for_each(|design| writeln!(out, "  {}", design.iter().join(",")))?)
    }

    /// Judges given tracks, which `layout` fills with any number of wagons.
    fn assess(&self, out: Out, layout: impl Fn(usize) -> Result<Layout>) -> Result<()> {
        let layout = layout(self.wagons.unwrap_or(1))?;
        let mut answer = vec![("max_wagons", json!(theory::max_wagons(&layout)))];
        if self.wagons.is_some() {
            answer.push(("works", json!(theory::predicted_connected(&layout))));
            answer.extend(explanation(theory::obstacle(&layout)));
        }
        print_fields(out, self.format, &answer)
    }
}
