use runhost_protocol::bounds;
use runhost_protocol::widgets::{Widget, WidgetContent, WidgetItem};
use runhost_sandbox::wit::hud;
use runhost_sandbox::wit::widgets::{self, Choice, Item};

use super::{Answer, color, key, number, shown};
use crate::Audience;
use crate::game::{Game, cut};

/// A bar is told in steps of this many, so that one which creeps is not sent in every state.
const BAR_STEPS: f32 = 200.0;
/// About what the JSON round a widget takes, and round each of its items and cells.
const WIDGET_BYTES: usize = 100;
const ITEM_BYTES: usize = 60;
const CELL_BYTES: usize = 4;

fn at_most<T>(list: Vec<T>, most: usize, what: &str) -> Answer<Vec<T>> {
    if list.len() <= most { Ok(list) } else { Err(format!("there are {} {what}; at most {most} fit", list.len())) }
}

fn finite(value: f64) -> Answer<f64> {
    if value.is_finite() { Ok(value) } else { Err(format!("the counter's number is {value}; it must be finite")) }
}

fn bytes_of(items: &[Item]) -> usize {
    let bytes_of_one =
        |item: &Item| item.id.len() + item.label.len() + item.detail.len() + item.color.as_ref().map_or(0, String::len);
    items.iter().map(|item| ITEM_BYTES + bytes_of_one(item)).sum()
}

fn items_of(items: Vec<Item>, most: usize) -> Answer<Vec<WidgetItem>> {
    let mut checked: Vec<WidgetItem> = Vec::new();
    for Item { id, label, detail, color: tint, enabled } in at_most(items, most, "items")? {
        if checked.iter().any(|other| other.id == id) {
            return Err(format!("two items have the id {:?}", key(&id)?));
        }
        checked.push(WidgetItem {
            id: key(&id)?.to_owned(),
            label: shown(&label),
            detail: shown(&detail),
            color: tint.as_deref().map(color).transpose()?,
            enabled,
        });
    }
    Ok(checked)
}

impl Game {
    /// `bytes` is about its size. It is paid for as a message only if it is news.
    fn set_widget(
        &mut self,
        audience: hud::Audience,
        name: &str,
        bytes: usize,
        content: impl FnOnce() -> Answer<WidgetContent>,
    ) -> Answer {
        self.serve(self.prices.label + bytes as u64 * self.prices.glance * 4, &[name], |game| {
            let audience = game.audience(audience)?;
            if game.widgets.set(audience, Widget { key: key(name)?.to_owned(), content: content()? }, bytes)? {
                game.pay_for_news(audience, bytes);
            }
            Ok(())
        })
    }

    /// Each seat's widgets are worked out again, and each that sees this one is sent JSON of its own.
    fn pay_for_news(&mut self, audience: Audience, bytes: usize) {
        let seats = if let Audience::Seat(_) = audience { 1 } else { self.players.len() };
        self.fuel_owed += self.sending_price((WIDGET_BYTES + bytes) as u64, seats * 2)
            + self.players.len() as u64 * self.prices.change;
    }
}

impl widgets::Host for Game {
    fn set_bar(
        &mut self,
        audience: hud::Audience,
        name: String,
        label: String,
        share: f32,
        tint: Option<String>,
    ) -> Answer {
        self.set_widget(audience, &name, label.len() + tint.as_ref().map_or(0, String::len), || {
            let share = (number("the share", share, 0.0..=1.0)? * BAR_STEPS).round() / BAR_STEPS;
            Ok(WidgetContent::Bar { label: shown(&label), share, color: tint.as_deref().map(color).transpose()? })
        })
    }

    fn set_counter(
        &mut self,
        audience: hud::Audience,
        name: String,
        label: String,
        value: f64,
        total: Option<f64>,
    ) -> Answer {
        self.set_widget(audience, &name, label.len(), || {
            Ok(WidgetContent::Counter {
                label: shown(&label),
                value: finite(value)?,
                total: total.map(finite).transpose()?,
            })
        })
    }

    fn set_table(
        &mut self,
        audience: hud::Audience,
        name: String,
        title: String,
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
    ) -> Answer {
        let of_cells: usize = columns.iter().chain(rows.iter().flatten()).map(|cell| CELL_BYTES + cell.len()).sum();
        self.set_widget(audience, &name, title.len() + of_cells + rows.len() * CELL_BYTES, || {
            let cells = |cells: Vec<String>| -> Answer<Vec<String>> {
                Ok(at_most(cells, bounds::TABLE_COLUMNS, "columns")?
                    .iter()
                    .map(|cell| shown(cut(cell, bounds::KEY_BYTES)))
                    .collect())
            };
            let rows = at_most(rows, bounds::TABLE_ROWS, "rows")?.into_iter().map(cells).collect::<Answer<_>>()?;
            Ok(WidgetContent::Table { title: shown(&title), columns: cells(columns)?, rows })
        })
    }

    fn set_slots(
        &mut self,
        audience: hud::Audience,
        name: String,
        items: Vec<Item>,
        selected: Option<String>,
    ) -> Answer {
        self.set_widget(audience, &name, bytes_of(&items) + selected.as_ref().map_or(0, String::len), || {
            let items = items_of(items, bounds::SLOTS)?;
            match selected.as_deref().filter(|selected| items.iter().all(|item| item.id != *selected)) {
                Some(selected) => Err(format!("no item has the id {:?}, which is selected", key(selected)?)),
                None => Ok(WidgetContent::Slots { items, selected }),
            }
        })
    }

    fn set_dialogue(
        &mut self,
        audience: hud::Audience,
        name: String,
        speaker: String,
        text: String,
        items: Vec<Item>,
    ) -> Answer {
        self.set_widget(audience, &name, speaker.len() + text.len() + bytes_of(&items), || {
            Ok(WidgetContent::Dialogue {
                speaker: shown(&speaker),
                text: shown(&text),
                items: items_of(items, bounds::MENU_ITEMS)?,
            })
        })
    }

    fn set_menu(
        &mut self,
        audience: hud::Audience,
        name: String,
        title: String,
        items: Vec<Item>,
        once: bool,
    ) -> Answer {
        self.set_widget(audience, &name, title.len() + bytes_of(&items), || {
            Ok(WidgetContent::Menu { title: shown(&title), items: items_of(items, bounds::MENU_ITEMS)?, once })
        })
    }

    fn clear_widget(&mut self, audience: hud::Audience, name: String) -> Answer {
        self.serve(self.prices.change, &[&name], |game| {
            let audience = game.audience(audience)?;
            if game.widgets.remove(audience, key(&name)?) {
                let team = if let Audience::Seat(seat) = audience { Some(game.team_of(seat)) } else { None };
                game.pay_for_news(audience, game.widgets.bytes_under(audience, team, &name));
            }
            Ok(())
        })
    }

    fn choices(&mut self) -> Vec<Choice> {
        self.paid_with_names(self.inbox.choices.clone())
    }
}
