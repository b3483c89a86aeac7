//! Prints the public items in one file of rustdoc's JSON, one a line. `scripts/api` runs it.

use std::collections::HashSet;
use std::error::Error;

use public_api::{Builder, PublicItem};

/// Which of these a type has is the compiler's business, and changes with its version.
const UNLISTED_TRAITS: [&str; 6] =
    ["Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("give a file of rustdoc's JSON")?;
    let api = Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;

    let impls: HashSet<_> = api.items().filter(|item| trait_of(item).is_some()).map(PublicItem::id).collect();
    for item in api.items() {
        let line = item.to_string();
        // The line of a trait's `impl` implies its methods.
        let is_implied = line.starts_with("pub fn") && item.parent_id().is_some_and(|id| impls.contains(&id));
        let is_unlisted = trait_of(item).is_some_and(|name| UNLISTED_TRAITS.contains(&name.as_str()));
        if !is_implied && !is_unlisted {
            println!("{line}");
        }
    }
    Ok(())
}

/// The end of the trait's path, if the item is the `impl` of one.
fn trait_of(item: &PublicItem) -> Option<String> {
    let line = item.to_string();
    let (path, _) = line.strip_prefix("impl")?.split_once(" for ")?;
    path.rsplit(':').next().map(str::to_owned)
}
