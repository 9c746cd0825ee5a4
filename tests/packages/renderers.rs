//! The real window, on X11 and Wayland, with OpenGL working, and broken in various ways.

use std::fs::{self, File};

use crate::desktop::{Desktop, Running, wait_until};
use crate::support::{BINARY, write};

impl Desktop {
    /// Hides the system's OpenGL behind fake libraries, which run this C code when they are loaded.
    fn break_opengl(&self, code: &str) {
        let includes = "#include <stdlib.h>\n#include <unistd.h>\n";
        write(
            self.home.path(),
            "gl.c",
            format!("{includes}__attribute__((constructor)) void f() {{ {code} }}"),
        );
        self.shell("gcc -shared -fPIC gl.c -o libGL.so.1 && for name in GL.so EGL.so.1 EGL.so; do cp libGL.so.1 lib$name; done");
    }

    fn open(&self, renderer: &str) -> Running {
        let errors = File::create(self.home.path().join("errors")).unwrap();
        let mut command = self.command(BINARY);
        let app = Running(command.env("INFERCHECK_RENDERER", renderer).stderr(errors).spawn().unwrap());
        self.wait_for_text(true);
        app
    }

    fn fell_back(&self) -> bool {
        fs::read_to_string(self.home.path().join("errors")).unwrap().contains("drawn in software")
    }
}

fn both_renderers_draw(desktop: &Desktop) {
    for renderer in ["software", "opengl"] {
        let app = desktop.open(renderer);
        assert!(!desktop.fell_back(), "{renderer}");
        drop(app);
        desktop.wait_for_text(false);
    }
}

#[test]
#[ignore = "needs Xvfb, ImageMagick and Mesa"]
fn both_renderers_draw_on_x11_and_the_window_dies_with_the_program() {
    both_renderers_draw(&Desktop::x11());
}

#[test]
#[ignore = "needs weston, ImageMagick and Mesa"]
fn both_renderers_draw_on_wayland() {
    both_renderers_draw(&Desktop::wayland());
}

#[test]
#[ignore = "needs Xvfb, ImageMagick and gcc"]
fn the_window_opens_beside_an_opengl_that_is_empty_crashes_exits_or_hangs() {
    for fault in ["", "abort();", "exit(0);", "for (;;) pause();"] {
        let desktop = Desktop::x11();
        desktop.break_opengl(fault);
        let _app = desktop.open("opengl");
        assert!(desktop.fell_back(), "{fault}");
    }
}

#[test]
#[ignore = "needs Xvfb, ImageMagick and Mesa"]
fn the_window_comes_back_in_software_when_opengl_crashes_later() {
    let desktop = Desktop::x11();
    let app = desktop.open("opengl");
    desktop.shell(&format!("kill -ABRT $(pgrep -P {})", app.0.id()));
    wait_until("it falls back", || desktop.fell_back());
    desktop.wait_for_text(true);
}
