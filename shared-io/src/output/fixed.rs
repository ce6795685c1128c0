//! Writing a float to a precision. Ordinary ones take an exact short cut, and all others go through std.

use super::{Output, Writable};

/// A float with this many digits after the point. One that rounds to zero has no minus sign.
///
/// ```
/// use shared_io::{Fixed, Output};
///
/// let mut output = Output::memory();
/// output.line((Fixed(2.0 / 3.0, 4), Fixed(-0.0001, 2)));
/// assert_eq!(output.into_string(), "0.6667 0.00\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Fixed(pub f64, pub usize);

impl Fixed {
    /// The magnitude's whole part and its digits after the point, with ties rounded to even as std does.
    fn rounded(self) -> Option<(u64, u64)> {
        if !(1..19).contains(&self.1) {
            return None;
        }
        let (bits, scale) = (self.0.abs().to_bits(), 10u64.pow(self.1 as u32));
        // The magnitude is `mantissa / 2^shift`.
        let mantissa = u128::from(bits % (1 << 52) + (1 << 52));
        let shift = 1075u64.checked_sub(bits >> 52).filter(|shift| (1..128).contains(shift))?;
        let (whole, scaled) = ((mantissa >> shift) as u64, mantissa % (1 << shift) * u128::from(scale));
        let is_odd = scaled >> shift & 1;
        let fraction = ((scaled + (1 << (shift - 1)) - 1 + is_odd) >> shift) as u64;
        Some(if fraction == scale { (whole + 1, 0) } else { (whole, fraction) })
    }
}

impl Writable for Fixed {
    fn write_to(&self, output: &mut Output) {
        if let Some((whole, fraction)) = self.rounded() {
            let mut buffer = output.0.borrow_mut();
            buffer.integer(self.0 < 0.0 && (whole, fraction) != (0, 0), whole);
            // A leading 1 keeps the fraction's leading zeros, and then becomes the point.
            buffer.integer(false, 10u64.pow(self.1 as u32) + fraction);
            buffer.overwrite(self.1, b'.');
            return;
        }
        let text = format!("{:.*}", self.1, self.0);
        let zero = text.strip_prefix('-').filter(|digits| digits.bytes().all(|byte| b"0.".contains(&byte)));
        output.0.borrow_mut().text(zero.unwrap_or(&text).as_bytes());
    }
}
