//! Writes plain nodes as XML, one element to a line.

use crate::{Diagnostic, Node, Value};

pub(super) fn to_text(root: &Node) -> Result<String, Diagnostic> {
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    element(&mut text, root, 0)?;
    Ok(text)
}

/// Removes an attribute from an element, and returns its text.
pub(super) fn take_attribute(element: &mut Node, name: &str) -> Option<String> {
    element.remove_property(name).as_ref().map(Value::plain_text)
}

pub(super) fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphabetic() || c.is_ascii_digit() || "_-.:".contains(c))
}

fn element(out: &mut String, node: &Node, depth: usize) -> Result<(), Diagnostic> {
    let (name, indent, comments) = (node.name(), "  ".repeat(depth), node.comments());
    if let Some(bad) =
        node.properties().map(|(name, _)| name).chain([name]).find(|name| !is_name(name))
    {
        return Err(node.error(format!("`{bad}` cannot be a name in XML")));
    }
    comments.above.iter().chain(&comments.beside).for_each(|text| comment(out, text, depth));
    *out += &format!("{indent}<{name}");
    for (name, value) in node.properties() {
        *out += &format!(" {name}=\"{}\"", escape(node, value)?);
    }
    let text =
        node.arguments().iter().map(|value| escape(node, value)).collect::<Result<String, _>>()?;
    if node.children().is_empty() && comments.below.is_empty() {
        *out += &if text.is_empty() { "/>\n".to_owned() } else { format!(">{text}</{name}>\n") };
        return Ok(());
    }
    *out += &format!(">{text}\n");
    node.children().iter().try_for_each(|child| element(out, child, depth + 1))?;
    comments.below.iter().for_each(|text| comment(out, text, depth + 1));
    *out += &format!("{indent}</{name}>\n");
    Ok(())
}

fn comment(out: &mut String, text: &str, depth: usize) {
    let text = text
        .strip_prefix("//")
        .or_else(|| text.strip_prefix("/*")?.strip_suffix("*/"))
        .unwrap_or(text);
    for line in text
        .split(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'))
        .map(str::trim)
        .filter(|line| !line.is_empty())
    {
        // A comment cannot hold two hyphens in a row.
        let line = line.replace("--", "- -").replace("--", "- -");
        *out += &format!("{}<!-- {line} -->\n", "  ".repeat(depth));
    }
}

fn escape(node: &Node, value: &Value) -> Result<String, Diagnostic> {
    let escape = |character: char| match character {
        '&' => Ok("&amp;".to_owned()),
        '<' => Ok("&lt;".to_owned()),
        '>' => Ok("&gt;".to_owned()),
        '"' => Ok("&quot;".to_owned()),
        '\t' | '\n' | '\r' => Ok(format!("&#{};", u32::from(character))),
        ..' ' | '\u{fffe}' | '\u{ffff}' => {
            Err(node.error(format!("XML cannot hold the character {character:?}")))
        }
        _ => Ok(character.to_string()),
    };
    value.plain_text().chars().map(escape).collect()
}
