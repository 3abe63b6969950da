//! Writes a compiled tree file.

use alloc::vec::Vec;

use super::{
    KEY_OPERAND, KINDS_OF_VERSION_1, Literal, MAGIC, NO_OPERAND, Named, TYPES, VERBS, VERSION,
    checksum,
};
use crate::Tree;
use crate::blackboard::{Access, BoundKey, Operand, Value};

impl Tree<Named> {
    /// Encodes the tree as a [compiled tree file](crate::file).
    pub fn to_bytes(&self) -> Vec<u8> {
        let fits_version_1 =
            self.0.layout.shapes().all(|shape| shape.to_bytes()[0] < KINDS_OF_VERSION_1);
        let mut bytes = [MAGIC, if fits_version_1 { 1 } else { VERSION }.to_le_bytes()].concat();
        for (index, shape) in (0..).zip(self.0.layout.shapes()) {
            bytes.extend(shape.to_bytes());
            if let Some(node) = self.0.call(index) {
                text(&mut bytes, &node.name);
                bytes.extend((node.values.len() as u32).to_le_bytes());
                for (name, value) in &node.values {
                    text(&mut bytes, name);
                    literal(&mut bytes, value);
                }
            }
            self.0.layout.access(index).into_iter().for_each(|used| access(&mut bytes, used));
        }
        bytes.extend(checksum(&bytes));
        bytes
    }
}

fn text(bytes: &mut Vec<u8>, text: &str) {
    bytes.extend((text.len() as u32).to_le_bytes());
    bytes.extend(text.as_bytes());
}

fn literal(bytes: &mut Vec<u8>, value: &Literal) {
    match value {
        Literal::Boolean(value) => bytes.extend([0, u8::from(*value)]),
        Literal::Integer(value) => bytes.extend([1].into_iter().chain(value.to_le_bytes())),
        Literal::Float(value) => bytes.extend([2].into_iter().chain(value.to_le_bytes())),
        Literal::Text(value) => {
            bytes.push(3);
            text(bytes, value);
        }
    }
}

fn access(bytes: &mut Vec<u8>, access: &Access) {
    bytes.extend(VERBS.iter().position(|verb| *verb == access.verb).map(|place| place as u8));
    key(bytes, &access.key);
    bytes.extend((access.operands.len() as u32).to_le_bytes());
    for operand in &access.operands {
        match operand {
            Operand::Value(fixed) => value(bytes, Some(*fixed)),
            Operand::Key(other) => {
                bytes.push(KEY_OPERAND);
                key(bytes, other);
            }
        }
    }
}

fn key(bytes: &mut Vec<u8>, key: &BoundKey) {
    text(bytes, &key.name);
    bytes.extend(TYPES.iter().position(|kind| *kind == key.kind).map(|place| place as u8));
    bytes.extend((key.words.len() as u32).to_le_bytes());
    key.words.iter().for_each(|word| text(bytes, word));
    value(bytes, key.default);
}

fn value(bytes: &mut Vec<u8>, value: Option<Value>) {
    match value {
        Some(Value::Boolean(value)) => literal(bytes, &Literal::Boolean(value)),
        Some(Value::Integer(value)) => literal(bytes, &Literal::Integer(value)),
        Some(Value::Float(value)) => literal(bytes, &Literal::Float(value)),
        Some(Value::Vector(parts)) => {
            bytes.extend([3].into_iter().chain(parts.into_iter().flat_map(f32::to_le_bytes)))
        }
        Some(Value::Handle(handle)) => bytes.extend([4].into_iter().chain(handle.to_le_bytes())),
        None => bytes.push(NO_OPERAND),
    }
}
