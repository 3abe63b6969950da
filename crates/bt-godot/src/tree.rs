//! Tree files as resources.

use std::cell::RefCell;
use std::rc::Rc;

use bt_chromosome::{Diagnostic, Document, Format, Source};
use godot::classes::{FileAccess, IResourceFormatLoader, ResourceLoader, Script};
use godot::prelude::*;

use crate::blackboard::Shape;
use crate::interface::Interface;
use crate::leaves::Leaf;

const EXTENSION: &str = "kdl";

/// A tree that is ready to run for one script and one kind of blackboard.
#[derive(Clone)]
pub(crate) struct Bound {
    pub interface: Rc<Interface>,
    pub compiled: bt_runtime::Tree<Leaf>,
    /// The linked tree, for the debugger.
    pub linked: Rc<bt_chromosome::Tree>,
}

#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub(crate) struct BtTree {
    base: Base<Resource>,
    #[var(usage_flags = [STORAGE, EDITOR, READ_ONLY], hint = MULTILINE_TEXT, set = set_source)]
    source: GString,
    /// What the file held when it was last read, which may be newer than `source` if it has an error.
    bytes: PackedByteArray,
    /// The file's path, which a resource gets only after it has been loaded.
    file: String,
    bound: Vec<((Option<InstanceId>, Shape), Bound)>,
}

#[godot_api]
impl BtTree {
    #[func]
    fn from_text(source: GString) -> Gd<Self> {
        let mut tree = Self::new_gd();
        tree.bind_mut().source = source;
        tree
    }

    #[func]
    fn set_source(&mut self, source: GString) {
        (self.source, self.bound) = (source, Vec::new());
        self.base_mut().emit_changed();
    }

    /// Reads the file again. If that has an error, the tree stays as it was.
    #[func]
    fn reload_if_changed(&mut self) {
        let file = self.file.clone();
        // While an editor saves, the file may be empty or missing for a moment.
        let bytes = if FileAccess::file_exists(&file) {
            FileAccess::get_file_as_bytes(&file)
        } else {
            return;
        };
        if bytes.is_empty() || bytes == std::mem::replace(&mut self.bytes, bytes.clone()) {
            return;
        }
        match Source::decode(&file, bytes.as_slice())
            .and_then(|source| parse(&source).map(|_| source))
        {
            Ok(source) => self.set_source(source.text().into()),
            Err(error) => godot_error!("{error}"),
        }
    }

    /// All players with one script and one kind of blackboard share the result.
    pub(crate) fn bound_for(
        &mut self,
        script: Option<Gd<Script>>,
        blackboard: &Shape,
    ) -> Result<Bound, String> {
        let shape = (script.as_ref().map(Gd::instance_id), blackboard.clone());
        if let Some((_, bound)) = self.bound.iter().find(|(known, _)| *known == shape) {
            return Ok(bound.clone());
        }
        let bound = self.bind_anew(script, blackboard)?;
        self.bound.push((shape, bound.clone()));
        Ok(bound)
    }

    pub(crate) fn bind_anew(
        &self,
        script: Option<Gd<Script>>,
        blackboard: &Shape,
    ) -> Result<Bound, String> {
        let link = || {
            let interface = Interface::new(script, blackboard)?;
            let name = if self.file.is_empty() { "the tree" } else { &self.file };
            let linked = parse(&Source::new(name, &self.source.to_string()))?
                .link_for(&interface.library)?;
            Ok::<_, Diagnostic>((interface, linked))
        };
        let (interface, linked) = link().map_err(|error| error.to_string())?;
        Ok(Bound {
            compiled: interface.compile(&linked)?,
            interface: interface.into(),
            linked: linked.into(),
        })
    }
}

fn parse(source: &Source) -> Result<Document, Diagnostic> {
    Document::parse(source, Format::Kdl)
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = ResourceFormatLoader)]
struct BtTreeLoader;

#[godot_api]
impl IResourceFormatLoader for BtTreeLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [EXTENSION.into()].into()
    }

    fn handles_type(&self, kind: StringName) -> bool {
        kind == "BtTree" || kind == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { "BtTree".into() } else { GString::new() }
    }

    /// A file with a mistake in its tree still loads, so that its scene does. The player then reports the mistake.
    fn load(&self, path: GString, _: GString, _: bool, _: i32) -> Variant {
        if !FileAccess::file_exists(&path) {
            return godot::global::Error::ERR_FILE_NOT_FOUND.to_variant();
        }
        let (file, bytes) = (path.to_string(), FileAccess::get_file_as_bytes(&path));
        match Source::decode(&file, bytes.as_slice()) {
            Ok(source) => Gd::from_init_fn(|base| BtTree {
                base,
                source: source.text().into(),
                bytes,
                file,
                bound: Vec::new(),
            })
            .to_variant(),
            Err(error) => {
                godot_error!("{error}");
                godot::global::Error::ERR_FILE_CORRUPT.to_variant()
            }
        }
    }
}

thread_local! {
    static LOADER: RefCell<Option<Gd<BtTreeLoader>>> = const { RefCell::new(None) };
}

pub(crate) fn add_loader() {
    let loader = BtTreeLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    LOADER.set(Some(loader));
}

pub(crate) fn remove_loader() {
    LOADER
        .take()
        .inspect(|loader| ResourceLoader::singleton().remove_resource_format_loader(loader));
}
