//! Values as bytes. Every number is a varint, so the bytes are few and the same on every platform.

use crate::error::Flaw;
use crate::util::float::{from_word, to_word};

/// A value that can be written and read back, bit for bit.
pub(super) trait Wire: Sized {
    fn put(&self, out: &mut Writer);
    fn get(reader: &mut Reader) -> Result<Self, Flaw>;
}

/// The latest version of both formats. Each is written in the oldest that holds what there is to say.
pub(super) const LATEST_VERSION: u32 = 2;

/// What has been written, and the oldest version of the format that can hold it.
#[derive(Debug)]
pub(super) struct Writer {
    pub(super) bytes: Vec<u8>,
    pub(super) version: u32,
}

impl Default for Writer {
    fn default() -> Self {
        Self { bytes: Vec::new(), version: 1 }
    }
}

impl Writer {
    /// Notes that what comes next was added in that `version`.
    pub(super) fn raise_version(&mut self, version: u32) {
        debug_assert!(cfg!(test) || version <= LATEST_VERSION, "this build could not read it");
        self.version = self.version.max(version);
    }
}

/// The bytes that are still to be read, and the version of the format that they are in.
#[derive(Clone, Debug, Default)]
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    version: u32,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8], version: u32) -> Self {
        Self { bytes, version }
    }

    pub(super) fn version(&self) -> u32 {
        self.version
    }

    pub(super) fn get<T: Wire>(&mut self) -> Result<T, Flaw> {
        T::get(self)
    }

    /// The length of a list. Each item takes a byte or more, which gives a false length away.
    pub(super) fn length(&mut self) -> Result<usize, Flaw> {
        let length = usize::try_from(self.get::<u64>()?).ok().filter(|&length| length <= self.bytes.len());
        length.ok_or_else(|| Flaw::invalid("a list is longer than the file"))
    }

    /// A length, and that many bytes.
    pub(super) fn bytes(&mut self) -> Result<&'a [u8], Flaw> {
        let length = self.length()?;
        let (bytes, rest) = self.bytes.split_at(length);
        self.bytes = rest;
        Ok(bytes)
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.bytes
    }
}

/// Writes a struct as its fields, in the order given.
macro_rules! wire_struct {
    ($type:ty { $($field:ident),* $(,)? }) => {
        impl $crate::persist::wire::Wire for $type {
            fn put(&self, out: &mut $crate::persist::wire::Writer) {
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
    fn put(&self, out: &mut Writer) {
        leb128::write::unsigned(&mut out.bytes, *self).expect("a vector takes any bytes");
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        leb128::read::unsigned(&mut reader.bytes).map_err(|error| match error {
            leb128::read::Error::Overflow => Flaw::invalid("a number has over 64 bits"),
            leb128::read::Error::IoError(_) => Flaw::invalid("a value is cut short"),
        })
    }
}

/// Writes a narrow integer as a wide one.
macro_rules! wire_narrow {
    ($($narrow:ty as $wide:ty),*) => {$(
        impl Wire for $narrow {
            fn put(&self, out: &mut Writer) {
                <$wide>::from(*self).put(out);
            }

            fn get(reader: &mut Reader) -> Result<Self, Flaw> {
                Self::try_from(reader.get::<$wide>()?)
                    .map_err(|_| Flaw::invalid(format_args!("a number has over {} bits", Self::BITS)))
            }
        }
    )*};
}
wire_narrow!(u32 as u64, u16 as u64, i32 as i64);

/// Zigzagged, so that a small negative number is short too.
impl Wire for i64 {
    fn put(&self, out: &mut Writer) {
        ((self << 1) ^ (self >> 63)).cast_unsigned().put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        reader.get().map(|zigzag: u64| (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }
}

impl Wire for f64 {
    fn put(&self, out: &mut Writer) {
        to_word(*self).put(out);
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        reader.get().map(from_word)
    }
}

impl Wire for bool {
    fn put(&self, out: &mut Writer) {
        out.bytes.push(u8::from(*self));
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        let number: u64 = reader.get()?;
        Flaw::unless(number < 2, "a flag is neither 0 nor 1").map(|()| number == 1)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Writer) {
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
    fn put(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.put(out));
    }

    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        Ok([reader.get()?, reader.get()?])
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Writer) {
        (self.len() as u64).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    /// It grows by what is really there, and reserves nothing on the length's word.
    fn get(reader: &mut Reader) -> Result<Self, Flaw> {
        (0..reader.length()?).map(|_| reader.get()).collect()
    }
}
