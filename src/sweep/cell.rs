//! Whole numbers, as spreadsheets write them.

use std::borrow::Cow;

use crate::error::{Result, bad_input};

/// The significant digits that a spreadsheet keeps. It writes zeros for the rest.
const KEPT_DIGITS: usize = 15;

/// Whether a tidy cell holds an exact number: it is neither empty nor rounded.
pub(super) fn is_exact(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Tidies a cell into bare digits, or into the form `4.55E+10` if it has been rounded.
/// `point` is the decimal mark that goes with the file's delimiter.
pub(super) fn number(cell: &str, point: char) -> Result<Cow<'_, str>> {
    if cell.is_empty() || cell == "0" || is_exact(cell) && !cell.starts_with('0') {
        return Ok(cell.into());
    }
    if let Some((mantissa, exponent)) = cell.split_once(['e', 'E'])
        && let mantissa = mantissa.replace(',', ".")
        && is_exact(&mantissa.replacen('.', "", 1))
        && let Ok(exponent) = exponent.parse::<u32>()
    {
        let rounded = || Ok(format!("{mantissa}E+{exponent:02}").into());
        // A short number that shows its units, such as 2.10E+01, has lost nothing.
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((&mantissa, ""));
        return match fraction.split_at_checked(exponent as usize) {
            Some((more, _)) if whole.len() + more.len() > KEPT_DIGITS => rounded(),
            Some((more, zeros)) if zeros.bytes().all(|byte| byte == b'0') => {
                Ok(bare(&format!("{whole}{more}")))
            }
            Some(_) => bad_input!("{cell:?} is not a whole number"),
            None => rounded(),
        };
    }
    if let Some((whole, "000")) = cell.split_once(point)
        && whole.len() <= 3
    {
        bad_input!("{cell:?} may be {whole} or {whole}000; format the column as plain digits");
    }
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, zeros)) if zeros.len() != 3 && zeros.bytes().all(|byte| byte == b'0') => whole,
        _ => cell,
    };
    let groups: Vec<&str> = whole.split(['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}']).collect();
    if !groups.iter().all(|group| is_exact(group))
        || groups[1..].iter().any(|group| group.len() != 3)
    {
        bad_input!("{cell:?} is not a whole number");
    }
    Ok(bare(&groups.concat()))
}

fn bare(digits: &str) -> Cow<'static, str> {
    match digits.trim_start_matches('0') {
        "" => "0".into(),
        digits => digits.to_owned().into(),
    }
}

/// If these digits are what a spreadsheet might have left of a longer number, their rounded form.
pub(super) fn if_cut_short(digits: &str) -> Option<String> {
    let (kept, rest) = digits.split_at_checked(KEPT_DIGITS)?;
    (is_exact(digits) && !rest.is_empty() && rest.bytes().all(|byte| byte == b'0'))
        .then(|| format!("{}.{}E+{}", &kept[..1], &kept[1..], digits.len() - 1))
}

/// Whether two tidy cells can stand for one number. An empty cell stands for any.
pub(super) fn agree(a: &str, b: &str) -> bool {
    if a.is_empty() || b.is_empty() || a == b {
        return true;
    }
    // A rounded number is within half a unit of its last place. Logarithms cannot overflow.
    let parts = |cell: &str| {
        let (mantissa, exponent) = cell.split_once('E').unwrap_or((cell, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let read = |text: &str| text.parse::<f64>().unwrap_or(f64::NAN);
        let log =
            read(&format!("0.{whole}{fraction}")).log10() + whole.len() as f64 + read(exponent);
        let unit = 10_f64.powf(read(exponent) - fraction.len() as f64 - log);
        (log, if is_exact(cell) { 0.0 } else { unit / 2.0 + 1e-9 })
    };
    let ((log_a, slack_a), (log_b, slack_b)) = (parts(a), parts(b));
    1.0 - 10_f64.powf(-(log_a - log_b).abs()) < slack_a + slack_b
}
