//! The names of rows and lines. In LaTeX a formula is set as mathematics, and text stays text.

use itertools::Itertools;

use crate::formula::{Formula, SUPERSCRIPTS};

/// Signs that pdflatex does not know, each before the name of its command.
const SIGNS: &str = "≤leq ≥geq ≠neq ≈approx ∼sim ≡equiv ∞infty ∈in ∑sum √surd ⌈lceil ⌉rceil \
    ⌊lfloor ⌋rfloor ′prime αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa \
    λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta \
    ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega";

/// A name, in both of the ways in which it is printed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub text: String,
    pub latex: String,
}

impl Label {
    pub fn text(text: &str) -> Self {
        Self { text: text.into(), latex: latex(text) }
    }

    pub fn formula(formula: &Formula) -> Self {
        Self { text: formula.to_string(), latex: format!("${}$", formula.latex()) }
    }

    /// `variable = self`, for the label of a formula.
    pub fn equated_to(self, variable: &str) -> Self {
        let latex = self.latex.replacen('$', &format!("${variable} = "), 1);
        Self { text: format!("{variable} = {}", self.text), latex }
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, between: &str) -> Self {
        let parts = parts.into_iter().collect_vec();
        Self {
            text: parts.iter().map(|part| &part.text).join(between),
            latex: parts.iter().map(|part| &part.latex).join(&latex(between)),
        }
    }
}

/// Any text, so that LaTeX prints it as it is.
pub fn latex(text: &str) -> String {
    if text.starts_with('-') && text.parse::<f64>().is_ok() {
        return format!("${text}$");
    }
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // After `\\` the first two would be its options, and the others join in ligatures.
            '[' | '*' | '`' => escaped.extend(['{', c, '}']),
            '-' if escaped.ends_with('-') => escaped += "{}-",
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '~' => escaped += r"\textasciitilde{}",
            '"' => escaped += r"\texttt{\symbol{34}}",
            '<' | '>' | '|' => escaped.extend(['$', c, '$']),
            '−' => escaped += "$-$",
            _ if c.is_control() || c.is_whitespace() => escaped.push(' '),
            _ if c.is_ascii() => escaped.push(c),
            _ => escaped += &as_mathematics(c).map_or(c.into(), |maths| format!("${maths}$")),
        }
    }
    escaped
}

fn as_mathematics(sign: char) -> Option<String> {
    if let Some(digit) = SUPERSCRIPTS.iter().position(|&raised| raised == sign) {
        return Some(format!("^{digit}"));
    }
    if ('₀'..='₉').contains(&sign) {
        return Some(format!("_{}", sign as u32 - '₀' as u32));
    }
    SIGNS.split(' ').find_map(|entry| Some(format!(r"\{}", entry.strip_prefix(sign)?)))
}
