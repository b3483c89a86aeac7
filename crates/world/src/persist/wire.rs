//! Values as bytes. Every number is a varint, so the bytes are few and the same on every platform.

use crate::error::Flaw;

/// A value that can be written and read back, bit for bit.
pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn get(reader: &mut Reader) -> Result<Self, Flaw>;
}

/// The bytes that are still to be read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub(crate) fn get<T: Wire>(&mut self) -> Result<T, Flaw> {
        T::get(self)
    }

    /// The length of a list. Each item takes a byte or more, which gives a false length away.
    pub(crate) fn length(&mut self) -> Result<usize, Flaw> {
        let length = usize::try_from(self.get::<u64>()?).ok().filter(|&length| length <= self.0.len());
        length.ok_or_else(|| Flaw::invalid("a list is longer than the file"))
    }

    /// A length, and that many bytes.
    pub(crate) fn bytes(&mut self) -> Result<&'a [u8], Flaw> {
        let length = self.length()?;
        let (bytes, rest) = self.0.split_at(length);
        self.0 = rest;
        Ok(bytes)
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.0
    }
}

/// Writes a struct as its fields, in the order given.
macro_rules! wire_struct {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::persist::wire::Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::persist::wire::Wire::put(&self.$field, out);)*
            }

            fn get(reader: &mut $crate::persist::wire::Reader) -> Result<Self, $crate::Flaw> {
                Ok(Self { $($field: reader.get()?),* })
            }
        }
    };
}
pub(super) use wire_struct;

impl Wire for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        let mut number = 0;
        for shift in (0..Self::BITS).step_by(7) {
            let byte = reader.0.split_off_first().ok_or_else(|| Flaw::invalid("a value is cut short"))?;
            if shift == Self::BITS - 1 && *byte > 1 {
                break;
            }
            number |= Self::from(byte & 0x7f) << shift;
            if *byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Flaw::invalid("a number has over 64 bits"))
    }
}

impl Wire for u32 {
    fn put(&self, out: &mut Vec<u8>) {
        u64::from(*self).put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        Self::try_from(reader.get::<u64>()?).map_err(|_| Flaw::invalid("a number has over 32 bits"))
    }
}

/// Zigzagged, so that a small negative number is short too.
impl Wire for i64 {
    fn put(&self, out: &mut Vec<u8>) {
        ((self << 1) ^ (self >> 63)).cast_unsigned().put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        reader.get().map(|zigzag: u64| (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }
}

/// With its bytes reversed, as a round number ends in zeros.
impl Wire for f64 {
    fn put(&self, out: &mut Vec<u8>) {
        self.to_bits().swap_bytes().put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        reader.get().map(|bits: u64| Self::from_bits(bits.swap_bytes()))
    }
}

impl Wire for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        let number: u64 = reader.get()?;
        Flaw::unless(number < 2, "a flag is neither 0 nor 1").map(|()| number == 1)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        if let Some(value) = self {
            value.put(out);
        }
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        reader.get::<bool>()?.then(|| reader.get()).transpose()
    }
}

impl<T: Wire> Wire for [T; 2] {
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(out));
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        Ok([reader.get()?, reader.get()?])
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u64).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    /// It grows by what is really there, and reserves nothing on the length's word.
    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        (0..reader.length()?).map(|_| reader.get()).collect()
    }
}
