//! The badge for the first landing, kept between runs.

use egui::Ui;

use crate::app::services::Services;
use crate::app::widgets::{self, hex, pen::Pen};
use crate::error::Result;
use crate::files::{self, FORMAT, keys};

const FILE: &str = "badges.toml";

pub(super) struct Badge {
    earned: bool,
    /// A file that cannot be read, perhaps from a newer version, is left as it is.
    may_write: bool,
}

impl Badge {
    pub fn load(services: &Services) -> Self {
        let parse = |text: &str| {
            keys::read(text, |top| {
                top.check_format(true)?;
                top.keys(&["format", "over_the_ridge"])?
                    .need("over_the_ridge")?
                    .switch()
            })
        };
        let found = services
            .kept(FILE)
            .filter(|path| files::is_file(path))
            .map_or(Ok(false), |path| files::load(&path, parse));
        Self {
            may_write: found.is_ok(),
            earned: found.unwrap_or(false),
        }
    }

    pub fn earn(&mut self, services: &mut Services) -> Result<()> {
        if std::mem::replace(&mut self.earned, true) {
            return Ok(());
        }
        services.say("A clean landing! You have earned the badge “Over the ridge”.");
        let Some(path) = &services.kept(FILE).filter(|_| self.may_write) else {
            return Ok(());
        };
        files::make_folder_for(path)?;
        files::write(path, format!("format = {FORMAT}\nover_the_ridge = true\n"))
    }

    pub fn show(&self, ui: &mut Ui) {
        widgets::section(ui, "Badge");
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(egui::vec2(42.0, 42.0), egui::Sense::hover());
            let (face, ink) = if self.earned {
                (hex(0xffc428), hex(0x6a4400))
            } else {
                (ui.visuals().widgets.inactive.bg_fill, hex(0x909090))
            };
            let pen = Pen::new(ui.painter(), rect.center(), 1.0);
            pen.outlined((1.5, ink))
                .oval([0.0; 2], [19.0; 2], 0.0, face);
            pen.shape([[-10.0, -10.0], [0.0, 4.0], [10.0, -10.0]], ink);
            pen.line(
                (-6..=6i8)
                    .map(f32::from)
                    .map(|k| [2.2 * k, 11.0 - 0.42 * k * k]),
                1.5,
                ink,
            );
            ui.label(if self.earned {
                "Over the ridge"
            } else {
                "Not yet: breed a\nrocket that lands"
            });
        });
    }
}
