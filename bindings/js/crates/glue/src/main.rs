//! `jostle-js-glue MODULE FOLDER NAME` writes `NAME.js`, its types and `NAME_bg.wasm`.

use anyhow::{Result, anyhow};
use wasm_bindgen_cli_support::Bindgen;

/// The standard library's ways into a panic, by a part of their names.
const PANICS: [&str; 5] =
    ["core::panicking::", "::unwrap_failed", "::expect_failed", "::assert_failed", "_fail::"];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] =
        arguments.try_into().map_err(|_| anyhow!("give a module, a folder and a name"))?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(&name).web(true)?.typescript(true).omit_default_module_path(true);
    let mut output = bindgen.generate_output()?;

    // A panic ends in a trap, and its message is never seen. If it traps at once, wasm-opt drops what builds that.
    for function in output.wasm_mut().funcs.iter_mut() {
        let name = function.name.as_deref().unwrap_or_default();
        let is_standard = name.starts_with("core::") || name.starts_with("alloc::");
        if is_standard && PANICS.iter().any(|part| name.contains(part)) {
            let mut body = function.kind.unwrap_local_mut().builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    output.emit(folder)
}
