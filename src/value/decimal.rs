//! Whole numbers from decimal text, to their last digit.

/// The value of a field that is known to be a number in digits, if that is whole, as `3.0` and
/// `3e+00` are. It saturates, at a number that no integer scalar holds.
pub(crate) fn whole(field: &[u8]) -> Option<i128> {
    let unsigned = &field[usize::from(matches!(field[0], b'+' | b'-'))..];
    let length = unsigned.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    let (digits, exponent) = unsigned.split_at(length);
    let Some(last) = digits.iter().rposition(|byte| matches!(byte, b'1'..=b'9')) else {
        return Some(0);
    };
    let decimal = |text: &[u8]| {
        let digits = text.iter().filter(|byte| byte.is_ascii_digit());
        digits.fold(0i128, |n, digit| n.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    let exponent = if exponent.contains(&b'-') { -decimal(exponent) } else { decimal(exponent) };
    let point = digits.iter().position(|&byte| byte == b'.').unwrap_or(length);
    // The power of ten that the last digit other than zero stands for.
    let power = exponent.saturating_add(point as i128 - last as i128 - i128::from(last < point));
    let scale = 10i128.saturating_pow(u32::try_from(power.min(99)).ok()?);
    let size = decimal(&digits[..=last]).saturating_mul(scale);
    Some(if field[0] == b'-' { -size } else { size })
}
