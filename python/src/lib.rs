//! The Python module. It converts arguments and results, and the library does the rest.

// Each imports only from those before it.
mod errors;

mod arguments;
mod results;

mod job;
mod printing;
mod rows;

mod graph;
mod layout;
mod reports;
mod sweep;
mod table;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::reports::{plot, table, verify};
    #[pymodule_export]
    use super::{layout::Layout, layout::design, sweep::sweep, table::DistanceTable};

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<PyModule>) -> PyResult<()> {
        inglenook::Setting::spell_as(crate::errors::keyword);
        Ok(())
    }
}
