//! Reads and checks the catalog's files, and indexes their models.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::part::{Body, Design, Figures};
use super::schema::{Card, Cards, Family, Graphics, Group, InstructionSet, Tables};
use super::silicon::Dies;
use super::words::key_of;
use super::{Catalog, CpuPart, Market, Model, Pattern, Series, Spelling};
use crate::db::{Database, DbError, TomlFile};
use crate::machine::{Cpu, DeviceId, Fact, Hardware, Kind};

pub(super) struct Builder<'db> {
    pub db: &'db Database,
    pub catalog: Catalog,
    /// For the id of each instruction set, a processor in which only the instructions are filled in.
    instruction_sets: HashMap<String, Cpu>,
    /// Thousands of names share a few hundred series, so each is cut into words once.
    known_series: HashMap<[String; 3], Arc<Series>>,
}

impl Catalog {
    pub(in crate::parts) fn parse(files: &[TomlFile], db: &Database) -> Result<Self, DbError> {
        let mut tables: Vec<Tables> = files.iter().map(TomlFile::parse).collect::<Result<_, _>>()?;
        let vocabulary = tables.iter_mut().find_map(|tables| tables.vocabulary.take()).unwrap_or_default();
        let catalog = Self { dies: Dies::new(db, &vocabulary), vocabulary, ..Self::default() };
        let mut builder =
            Builder { db, catalog, instruction_sets: HashMap::new(), known_series: HashMap::new() };

        let blame = |file: &TomlFile, table: &str, id: &str, fault: String| {
            DbError::new(&file.path, format!("{table} {id:?}: {fault}"))
        };
        for (file, tables) in files.iter().zip(&tables) {
            for set in &tables.instruction_set {
                builder
                    .add_instruction_set(set)
                    .map_err(|fault| blame(file, "instruction_set", &set.id, fault))?;
            }
            for (name, chips) in &tables.code_names {
                builder.add_code_name(name, chips).map_err(|fault| blame(file, "code name", name, fault))?;
            }
        }
        for (file, tables) in files.iter().zip(&tables) {
            for family in &tables.family {
                builder.add_family(family).map_err(|fault| blame(file, "family", &family.id, fault))?;
            }
            for cards in &tables.cards {
                builder.add_cards(cards).map_err(|fault| blame(file, "cards", &cards.chip, fault))?;
            }
            for boards in &tables.boards {
                builder.add_boards(boards).map_err(|fault| blame(file, "boards", &boards.name, fault))?;
            }
        }
        builder.catalog.not_covered = tables.into_iter().flat_map(|tables| tables.not_covered).collect();
        Ok(builder.catalog)
    }
}

impl Builder<'_> {
    fn add_instruction_set(&mut self, set: &InstructionSet) -> Result<(), String> {
        self.check_sources(&set.sources)?;
        if let Some(feature) = set.features.iter().find(|it| !self.db.vocabulary.cpu_features.contains(it)) {
            return Err(format!("CPU feature {feature:?} is not declared"));
        }
        let mut features: BTreeSet<_> = set.features.iter().cloned().collect();
        if let Some(base) = &set.extends {
            features.extend(self.instruction_set(base)?.features.known().into_iter().flatten().cloned());
        }
        let cpu = Cpu {
            architecture: Some(if set.level.is_some() { "x86_64" } else { "x86" }.to_owned()),
            features: Fact::Known(features),
            x86_64_level: set.level,
            ..Cpu::default()
        };
        self.instruction_sets.insert(set.id.clone(), cpu).map_or(Ok(()), |_| Err("declared twice".to_owned()))
    }

    fn add_code_name(&mut self, name: &str, chips: &[String]) -> Result<(), String> {
        let key = key_of(&self.catalog.vocabulary.words(name));
        chips.iter().try_for_each(|chip| self.catalog.dies.add_code_name(key.clone(), chip))
    }

    fn add_family(&mut self, family: &Family) -> Result<(), String> {
        self.check_sources(&family.sources)?;
        self.db.vendor(&family.vendor).ok_or_else(|| format!("unknown vendor {:?}", family.vendor))?;
        family.group.iter().try_for_each(|group| self.add_group(family, group))
    }

    fn add_group(&mut self, family: &Family, group: &Group) -> Result<(), String> {
        let year = group.year.unwrap_or(family.year);
        let design = |market, body| {
            Arc::new(Design {
                vendor: family.vendor.clone(),
                market,
                year: Some(year),
                body,
                figures: Figures::default(),
            })
        };
        let igpu =
            group.graphics.as_ref().map(|graphics| self.graphics(graphics, &family.vendor)).transpose()?;
        if let Some((graphics, igpu)) =
            group.graphics.as_ref().zip(igpu.clone()).filter(|(g, _)| g.chip.is_some())
        {
            self.add_models(&graphics.name, "", &design(Market::Integrated, Body::Device(Box::new(igpu))))?;
        }
        let cpu = self.instruction_set(group.instruction_set.as_ref().unwrap_or(&family.instruction_set))?;
        let part = CpuPart {
            cpu: Cpu { vendor: Some(family.vendor.clone()), ..cpu.clone() },
            igpu: Fact::seen(igpu),
            npu: Fact::seen(group.npu.as_deref().map(|chip| self.npu(chip)).transpose()?),
            year,
            family: family.name.clone(),
            gb_s: group.gb_s.or(family.gb_s),
            most_gib: family.most_gib,
            board: None,
        };
        let design = design(group.market, Body::Cpu(Box::new(part)));
        self.with_patterns(&group.decodes, |builder| {
            group.models.iter().try_for_each(|names| builder.add_models(names, "", &design))
        })
    }

    pub(super) fn graphics(&self, graphics: &Graphics, vendor: &str) -> Result<Hardware, String> {
        let unlisted =
            || Hardware { kind: Some(Kind::Gpu), vendor: Some(vendor.to_owned()), ..Hardware::default() };
        let device = graphics.chip.as_deref().map(|chip| self.device(chip, graphics.pci_id)).transpose()?;
        Ok(Hardware {
            name: Some(graphics.name.replace(['{', '}'], "")),
            compute_units: graphics.units,
            clock_mhz: graphics.mhz,
            ..device.unwrap_or_else(unlisted)
        })
    }

    fn npu(&self, chip: &str) -> Result<Hardware, String> {
        let die = self.catalog.dies.get(chip)?;
        let id = die.chip.pci_ids.first().filter(|_| die.kind == Kind::Npu);
        let id = *id.ok_or_else(|| format!("chip {chip:?} is not an NPU"))?;
        Ok(Hardware { name: die.chip.names.get(&id).cloned(), ..self.device(chip, Some(id))? })
    }

    pub(super) fn device(&self, chip: &str, id: Option<DeviceId>) -> Result<Hardware, String> {
        let die = self.catalog.dies.get(chip)?;
        let Some(id) = id else { return Ok(die.hardware()) };
        die.hardware_with(id).ok_or_else(|| format!("{id} is not an id of chip {chip:?}"))
    }

    fn add_cards(&mut self, cards: &Cards) -> Result<(), String> {
        self.check_sources(&cards.sources)?;
        self.with_patterns(&cards.decodes, |builder| {
            cards.models.iter().try_for_each(|card| builder.add_card(cards, card))
        })
    }

    fn add_card(&mut self, cards: &Cards, card: &Card) -> Result<(), String> {
        let die = self.catalog.dies.get(&cards.chip)?;
        let (vendor, year) = (die.vendor.clone(), card.year.or(die.chip.year));
        for figures in Figures::of_each_size(&card.gib, [&card.gb_s, &card.watts, &card.usd])? {
            let memory_mib = figures.gib.map(|gib| u64::from(gib) * 1024);
            let device = self.device(&cards.chip, card.device_id)?;
            let device = Hardware { memory_mib, compute_units: card.units, clock_mhz: card.mhz, ..device };
            let body = Body::Device(Box::new(device));
            let design = Design { vendor: vendor.clone(), market: cards.market, year, body, figures };
            self.add_models(&card.name, &cards.tolerated, &Arc::new(design))?;
            for name in &card.aka {
                let (prefix, numbers, ending) = split_name(name)?;
                let series = self.add_series(prefix, &cards.tolerated, &vendor);
                for number in numbers.split(',') {
                    self.add_spelling(&format!("{number}{ending}"), series, self.catalog.models.len() - 1);
                }
            }
        }
        Ok(())
    }

    /// Adds models, and then the patterns by which similar models that are not listed are recognised.
    fn with_patterns(
        &mut self,
        patterns: &[String],
        add: impl FnOnce(&mut Self) -> Result<(), String>,
    ) -> Result<(), String> {
        let (first_series, first_model) = (self.catalog.series.len(), self.catalog.models.len());
        add(self)?;
        for pattern in patterns {
            if !pattern.contains('#') || !pattern.bytes().all(|c| c == b'#' || c.is_ascii_alphanumeric()) {
                return Err(format!("{pattern:?} is not a pattern such as \"8###\""));
            }
            let (series, kin) =
                (first_series..self.catalog.series.len(), first_model..self.catalog.models.len());
            self.catalog.patterns.push(Pattern { number: pattern.to_lowercase(), series, kin });
        }
        Ok(())
    }

    fn add_models(&mut self, names: &str, tolerated: &str, design: &Arc<Design>) -> Result<(), String> {
        let (prefix, numbers, ending) = split_name(names)?;
        let series = self.add_series(prefix, tolerated, &design.vendor);
        for number in numbers.split(',') {
            let model = [number, ending].concat();
            let key = self.add_spelling(&model, series, self.catalog.models.len());
            self.add_model(Model::new([prefix, &model].concat(), key, Arc::clone(design)))?;
        }
        Ok(())
    }

    fn add_model(&mut self, mut model: Model) -> Result<(), String> {
        let Catalog { models, spellings, .. } = &mut self.catalog;
        if model.key.is_empty() {
            return Err(format!("{:?} has no model", model.name));
        }
        for spelling in spellings.get(&model.key).into_iter().flatten() {
            let Some(namesake) = models.get_mut(spelling.model).filter(|other| other.name == model.name)
            else {
                continue;
            };
            if model.is_cpu() {
                return Err(format!("{:?} is listed twice", model.name));
            }
            if namesake.memory_gib().zip(model.memory_gib()).is_some_and(|(a, b)| a != b) {
                (namesake.has_other_sizes, model.has_other_sizes) = (true, true);
            }
        }
        models.push(model);
        Ok(())
    }

    fn add_series(&mut self, prefix: &str, tolerated: &str, vendor: &str) -> usize {
        let Catalog { series, series_words, vocabulary, .. } = &mut self.catalog;
        let known =
            self.known_series.entry([prefix, tolerated, vendor].map(str::to_owned)).or_insert_with(|| {
                let words_of = |text| {
                    vocabulary.words(text).into_iter().map(|word| word.text).filter(|word| word != vendor)
                };
                let words: Vec<_> = words_of(prefix).collect();
                series_words.extend(words.iter().cloned());
                let tolerated = words_of(tolerated).collect();
                Arc::new(Series { prefix: prefix.to_owned(), words, tolerated, vendor: vendor.to_owned() })
            });
        series.push(Arc::clone(known));
        series.len() - 1
    }

    /// Returns the key under which the spelling is indexed.
    fn add_spelling(&mut self, text: &str, series: usize, model: usize) -> String {
        let is_plain_number =
            text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains([' ', '-', '+']);
        let words = if is_plain_number { Vec::new() } else { self.catalog.vocabulary.words(text) };
        let key = if is_plain_number { text.to_ascii_lowercase() } else { key_of(&words) };
        let names_itself = words.len() > 1 && key.starts_with(|c: char| c.is_ascii_alphabetic());
        self.catalog.spellings.entry(key.clone()).or_default().push(Spelling { model, series, names_itself });
        key
    }

    fn instruction_set(&self, id: &str) -> Result<&Cpu, String> {
        self.instruction_sets.get(id).ok_or_else(|| format!("unknown instruction set {id:?}"))
    }

    pub(super) fn check_sources(&self, sources: &[String]) -> Result<(), String> {
        match sources.iter().find(|key| !self.db.sources.contains_key(*key)) {
            Some(key) => Err(format!("unknown source {key:?}")),
            None if sources.is_empty() => Err("has no source".to_owned()),
            None => Ok(()),
        }
    }
}

/// The series, the models with commas between them, and what follows each model.
fn split_name(name: &str) -> Result<(&str, &str, &str), String> {
    let Some((prefix, rest)) = name.split_once('{') else {
        let number = name.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
        let (prefix, model) = name.split_at(name[..number].rfind(' ').map_or(0, |space| space + 1));
        return Ok((prefix, model, ""));
    };
    let (models, ending) = rest.split_once('}').ok_or_else(|| format!("{name:?} has no closing brace"))?;
    Ok((prefix, models, ending))
}
