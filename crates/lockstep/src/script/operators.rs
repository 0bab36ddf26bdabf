//! What the operators and built-in functions are, and the arithmetic of those that need no console.

use lockstep_port::Value;

/// The type of a value in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Width {
    pub bytes: usize,
    signed: bool,
}

impl Width {
    pub const S32: Self = Self {
        bytes: 4,
        signed: true,
    };

    pub fn named(name: &str) -> Option<Self> {
        let bytes = match name {
            "s8" | "u8" => 1,
            "s16" | "u16" => 2,
            "s32" | "u32" => 4,
            _ => return None,
        };
        let signed = name.starts_with('s');
        Some(Self { bytes, signed })
    }

    /// The low bytes of `number`, as this type.
    pub fn cut(self, number: i64) -> i64 {
        let spare = 64 - 8 * self.bytes;
        if self.signed {
            (number << spare) >> spare
        } else {
            (((number as u64) << spare) >> spare) as i64
        }
    }
}

/// Whether a value counts as true.
pub(crate) fn holds(value: Value) -> bool {
    value.0.is_some_and(|number| number != 0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Invert,
    Not,
    Cut(Width),
}

impl Unary {
    pub const SIGNS: [(&str, Self); 3] =
        [("-", Self::Negate), ("~", Self::Invert), ("!", Self::Not)];

    pub fn apply(self, value: Value) -> Value {
        match self {
            Self::Negate => Value(value.0.map(i64::wrapping_neg)),
            Self::Invert => Value(value.0.map(|number| !number)),
            Self::Not => (!holds(value)).into(),
            Self::Cut(width) => Value(value.0.map(|number| width.cut(number))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
    BitOr,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Binary {
    /// Each operator's sign and how tightly it binds. A sign comes before any that it starts with.
    pub const SIGNS: [(&str, Self, u8); 18] = [
        ("||", Self::Or, 1),
        ("&&", Self::And, 2),
        ("<<", Self::ShiftLeft, 7),
        (">>", Self::ShiftRight, 7),
        ("==", Self::Equal, 3),
        ("!=", Self::Unequal, 3),
        ("<=", Self::AtMost, 3),
        (">=", Self::AtLeast, 3),
        ("<", Self::Less, 3),
        (">", Self::More, 3),
        ("|", Self::BitOr, 4),
        ("^", Self::BitXor, 5),
        ("&", Self::BitAnd, 6),
        ("+", Self::Add, 8),
        ("-", Self::Subtract, 8),
        ("*", Self::Multiply, 9),
        ("/", Self::Divide, 9),
        ("%", Self::Remainder, 9),
    ];

    /// The result, or `None` for a division by zero.
    pub fn apply(self, left: Value, right: Value) -> Option<Value> {
        let (a, b) = match (self, left.0, right.0) {
            (Self::Or, ..) => return Some((holds(left) || holds(right)).into()),
            (Self::And, ..) => return Some((holds(left) && holds(right)).into()),
            (Self::Equal, ..) => return Some((left == right).into()),
            (Self::Unequal, ..) => return Some((left != right).into()),
            (Self::Divide | Self::Remainder, _, Some(0)) => return None,
            (_, Some(a), Some(b)) => (a, b),
            _ => return Some(Value::NONE),
        };
        Some(Value::from(match self {
            Self::Less => i64::from(a < b),
            Self::AtMost => i64::from(a <= b),
            Self::More => i64::from(a > b),
            Self::AtLeast => i64::from(a >= b),
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::BitAnd => a & b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.wrapping_div(b),
            Self::Remainder => a.wrapping_rem(b),
            Self::Or | Self::And | Self::Equal | Self::Unequal => unreachable!("answered above"),
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Abs,
    Min,
    Max,
    Atan2,
    Sin,
    Cos,
    Call,
    Reserve,
    ReadDisc,
    Rest,
}

impl Builtin {
    /// Each one's name, and the least and the most arguments that it takes.
    pub const NAMED: [(&str, Self, usize, usize); 10] = [
        ("abs", Self::Abs, 1, 1),
        ("min", Self::Min, 2, 2),
        ("max", Self::Max, 2, 2),
        ("atan2", Self::Atan2, 2, 2),
        ("sin", Self::Sin, 1, 1),
        ("cos", Self::Cos, 1, 1),
        ("call", Self::Call, 1, 17),
        ("reserve", Self::Reserve, 1, 1),
        ("read_disc", Self::ReadDisc, 3, 3),
        ("rest", Self::Rest, 0, 0),
    ];

    /// Whether it changes the console.
    pub fn acts(self) -> bool {
        matches!(
            self,
            Self::Call | Self::Reserve | Self::ReadDisc | Self::Rest
        )
    }

    /// The result of one that does not act.
    pub fn calculate(self, arguments: &[Value]) -> Value {
        let numbers: Option<Vec<i64>> = arguments.iter().map(|value| value.0).collect();
        match (self, numbers.as_deref()) {
            (Self::Abs, Some(&[a])) => a.wrapping_abs().into(),
            (Self::Min, Some(&[a, b])) => a.min(b).into(),
            (Self::Max, Some(&[a, b])) => a.max(b).into(),
            (Self::Atan2, Some(&[y, x])) => psx_math::atan2(y as i32, x as i32).into(),
            (Self::Sin, Some(&[angle])) => psx_math::sin(angle as i32).into(),
            (Self::Cos, Some(&[angle])) => psx_math::cos(angle as i32).into(),
            _ => Value::NONE,
        }
    }
}
