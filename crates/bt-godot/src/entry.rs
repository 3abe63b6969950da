//! What Godot calls when it loads the library, unloads it, and ends a frame.

use godot::prelude::*;

use crate::{link, tree};

struct Addon;

#[gdextension]
unsafe impl ExtensionLibrary for Addon {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            tree::add_loader();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            tree::remove_loader();
        }
    }

    fn on_main_loop_frame() {
        link::quit_unless_connected();
    }
}
