//! `inglenook design`.

use inglenook::Result;
use inglenook::puzzle::Description;
use inglenook::theory::Advice;
use itertools::Itertools;

use super::options::Capacities;
use super::output::{self, Format};
use super::{Out, Reply};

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
    pub fn run(self, out: Out) -> Result<Reply> {
        let given = Description {
            wagons: self.wagons,
            headshunt: self.headshunt,
            sidings: self.sidings.as_deref().map(Capacities::joined),
            piles: self.piles.as_deref().map(Capacities::joined),
            ..Description::default()
        };
        let advice = Advice::on(&given, self.s.map(|s| s as usize))?;
        if matches!(&advice, Advice::Lengths(_, designs) if designs.is_empty()) {
            output::note(
                "No lengths work: to change the order takes three sidings or piles, or two sidings and a headshunt of 2 or more.",
            );
        }
        let object = advice.to_json();
        match (&advice, self.format) {
            (Advice::Lengths(_, designs), Format::Text) => {
                let key =
                    object.as_object().and_then(|object| object.keys().next()).expect("a key");
                writeln!(out, "{key}{}", if designs.is_empty() { "  none" } else { "" })?;
                for design in designs {
                    writeln!(out, "  {}", design.iter().join(","))?;
                }
            }
            (_, Format::Text) => output::fields(out, &object)?,
            (_, Format::Json) => output::json(out, &object)?,
        }
        Ok(Reply::Yes)
    }
}
