//! `jostle-js-glue MODULE FOLDER NAME` writes `NAME.js`, its types and `NAME_bg.wasm`.

use anyhow::{Result, anyhow};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] =
        arguments.try_into().map_err(|_| anyhow!("give a module, a folder and a name"))?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(&name).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)
}
