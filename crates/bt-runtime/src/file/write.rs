//! Writes a compiled tree file.

use alloc::vec::Vec;

use super::{Literal, MAGIC, Named, VERSION, checksum};
use crate::Tree;

impl Tree<Named> {
    /// Encodes the tree as a [compiled tree file](crate::file).
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, VERSION.to_le_bytes()].concat();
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
