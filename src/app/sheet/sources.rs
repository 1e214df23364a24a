//! The list of sources, and every constant with its standing.

use egui::{RichText, Ui};

use crate::app::widgets;
use crate::sheet::data::facts::Fact;
use crate::sheet::data::materials::Catalogue;
use crate::sheet::data::sources::{self, KEY, Source};

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Sources,
    Changed,
    Constants,
}

#[derive(Default)]
pub(super) struct SourcesPage {
    /// The one source to show, after a link to it was followed.
    pub only: Option<&'static str>,
    part: Part,
    search: String,
}

fn show_source(ui: &mut Ui, source: &Source, catalogue: &Catalogue) {
    egui::Frame::group(ui.style())
        .inner_margin(10)
        .corner_radius(6)
        .show(ui, |ui| {
            ui.set_width(ui.available_width().min(900.0));
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(&source.cite).size(15.5).strong());
                ui.label(
                    RichText::new(source.verdict()).color(widgets::themed(ui, 0x14707a, 0x62c4cc)),
                );
            });
            if let Some(link) = &source.link {
                ui.add(egui::Label::new(RichText::new(link).small()).selectable(true));
            }
            ui.label(format!("Finding: {}", source.finding));
            ui.label(format!("Here: {}", source.here));
            for (heading, list) in source.resting(catalogue) {
                let list = if heading == "Tests" {
                    list.replace('_', " ").replace(", ", "; ")
                } else {
                    list
                };
                widgets::note(ui, &format!("{heading}: {list}"));
            }
        });
}

impl SourcesPage {
    pub fn at(only: Option<&'static str>) -> Self {
        Self {
            only,
            ..Self::default()
        }
    }

    fn finds(&self, texts: &[&str]) -> bool {
        let wanted = self.search.trim().to_lowercase();
        texts
            .iter()
            .any(|text| text.to_lowercase().contains(&wanted))
    }

    fn show_sources(&self, ui: &mut Ui, catalogue: &Catalogue) {
        let is_shown = |source: &&Source| match self.only {
            Some(name) => source.name == name,
            None => self.finds(&[&source.cite, &source.finding, &source.here, &source.topic]),
        };
        for topic in sources::all()
            .iter()
            .filter(is_shown)
            .collect::<Vec<_>>()
            .chunk_by(|a, b| a.topic == b.topic)
        {
            widgets::section(ui, &topic[0].topic);
            topic
                .iter()
                .for_each(|source| show_source(ui, source, catalogue));
        }
    }

    fn show_constants(&mut self, ui: &mut Ui, catalogue: &Catalogue) {
        let is_shown = |(name, fact): &(&String, &Fact)| {
            (self.part == Part::Constants || fact.beside_life().is_some()) && self.finds(&[name])
        };
        let shown: Vec<_> = catalogue.facts.all.iter().filter(is_shown).collect();
        egui::Grid::new("constants")
            .striped(true)
            .spacing([22.0, 3.0])
            .show(ui, |ui| {
                for title in [
                    "constant", "play", "life", "unit", "play is", "standing", "source",
                ] {
                    ui.strong(title);
                }
                ui.end_row();
                for (name, fact) in shown {
                    let [play, life] = fact.values.map(|value| value.to_string());
                    let [at_play, standing] = fact.standings();
                    let standing = if at_play == standing {
                        standing.name().into()
                    } else {
                        format!("{} (play: tuned)", standing.name())
                    };
                    for text in [
                        name.clone(),
                        play,
                        life,
                        fact.unit.to_string(),
                        fact.beside_life().unwrap_or("as life".into()),
                        standing,
                    ] {
                        ui.label(text);
                    }
                    if ui
                        .link(&fact.source.name)
                        .on_hover_text(&fact.source.cite)
                        .clicked()
                    {
                        *self = Self::at(Some(&fact.source.name));
                    }
                    ui.end_row();
                }
            });
    }

    pub fn show(&mut self, ui: &mut Ui) {
        egui::Panel::top("sources")
            .resizable(false)
            .frame(widgets::panel_frame(ui))
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| {
                    for (part, name) in [
                        (Part::Sources, "All sources"),
                        (Part::Changed, "Play beside life"),
                        (Part::Constants, "All constants"),
                    ] {
                        if ui
                            .selectable_label(self.part == part && self.only.is_none(), name)
                            .clicked()
                        {
                            self.part = part;
                            self.only = None;
                        }
                    }
                    if widgets::is_phone(ui) {
                        ui.end_row();
                    }
                    let label = ui.label("Search");
                    if ui
                        .text_edit_singleline(&mut self.search)
                        .labelled_by(label.id)
                        .changed()
                    {
                        self.only = None;
                    }
                });
                widgets::note(ui, &format!("{} {KEY}", Catalogue::shipped().facts.tally()));
            });
        let catalogue = Catalogue::shipped();
        widgets::page(ui, (self.part as u8, self.only), |ui| match self.part {
            Part::Sources => self.show_sources(ui, &catalogue),
            _ => self.show_constants(ui, &catalogue),
        });
    }
}
