//! Prints what `pins.txt` should hold.

fn main() {
    print!("{}", jostle_pins::report());
}
