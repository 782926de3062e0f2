//! A* over the columns, and the straight lines that its paths are pulled into.

use std::cell::Cell;

use glam::Vec3;
use pathfinding::prelude::astar;

use super::{Finder, Traveller};

/// Past this a search gives the way to the nearest place that it found.
const MOST_NODES: u32 = 24_000;
const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;

/// A column, and the bits of a floor's height in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node(i32, i32, u32);

impl Node {
    fn height(self) -> f32 {
        f32::from_bits(self.2)
    }

    fn position(self, traveller: Traveller) -> Vec3 {
        let cell = traveller.fit().cell;
        Vec3::new(self.0 as f32 * cell, self.height(), self.1 as f32 * cell)
    }

    fn cost_to(self, other: Self) -> u32 {
        let (x, z) = (self.0.abs_diff(other.0), self.1.abs_diff(other.1));
        let climb = ((self.height() - other.height()).abs() * 2.0) as u32;
        x.max(z).max(climb) * STRAIGHT + x.min(z) * (DIAGONAL - STRAIGHT)
    }
}

impl Finder<'_> {
    pub fn find_path(&mut self, traveller: Traveller, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        if self.grid.credit <= 0 {
            return None;
        }
        let Some((start, goal)) = self.node_near(traveller, from).zip(self.node_near(traveller, to)) else {
            return Some(vec![to]);
        };
        if self.is_straight(traveller, start, goal) {
            return Some(vec![to]);
        }
        let (mut nodes, mut nearest) = self.search(traveller, start, goal);
        let arrives = nearest == goal;
        if !arrives {
            (nodes, nearest) = self.search(traveller, start, nearest);
        }
        let mut corners = Vec::new();
        let mut corner = 0;
        while corner + 1 < nodes.len() {
            // Doubling finds a far point that can be walked to directly in few tries.
            let mut reach = 1;
            for stride in [64, 16, 4, 1] {
                while nodes.get(corner + reach + stride).is_some_and(|&n| self.is_straight(traveller, nodes[corner], n))
                {
                    reach += stride;
                }
            }
            corner += reach;
            corners.push(nodes[corner].position(traveller));
        }
        corners.pop();
        corners.push(if arrives { to } else { nearest.position(traveller) });
        Some(corners)
    }

    /// The path to `goal` if there is one, and the nearest node to it that was reached.
    fn search(&mut self, traveller: Traveller, start: Node, goal: Node) -> (Vec<Node>, Node) {
        let (visited, mut nearest) = (Cell::new(0), start);
        let found = astar(
            &start,
            |&node| self.neighbours(traveller, node),
            // Overestimating gives slightly longer paths for far fewer nodes.
            |node| node.cost_to(goal) * 3 / 2,
            |&node| {
                if node.cost_to(goal) < nearest.cost_to(goal) || node == goal {
                    nearest = node;
                }
                node == goal || visited.replace(visited.get() + 1) >= MOST_NODES
            },
        );
        self.grid.credit -= i64::from(visited.get());
        (found.filter(|_| nearest == goal).map(|(nodes, _)| nodes).unwrap_or_default(), nearest)
    }

    fn neighbours(&mut self, traveller: Traveller, node: Node) -> impl Iterator<Item = (Node, u32)> + use<> {
        let sides = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, z)| self.step(traveller, node, x, z));
        let corners: [_; 4] = std::array::from_fn(|index| {
            let (first, second) = sides[index].zip(sides[(index + 1) % 4])?;
            self.step(traveller, first, second.0 - node.0, second.1 - node.1)
        });
        let costed = |nodes: [Option<Node>; 4], cost| nodes.into_iter().flatten().map(move |node| (node, cost));
        costed(sides, STRAIGHT).chain(costed(corners, DIAGONAL))
    }

    fn step(&mut self, traveller: Traveller, from: Node, x: i32, z: i32) -> Option<Node> {
        let (x, z, rise) = (from.0 + x, from.1 + z, traveller.fit().rise);
        let floor = self.floors(traveller, x, z).iter().find(|&floor| (floor - from.height()).abs() <= rise)?;
        Some(Node(x, z, floor.to_bits()))
    }

    /// Whether every cell that the line between two nodes touches can be walked.
    fn is_straight(&mut self, traveller: Traveller, from: Node, to: Node) -> bool {
        let (span_x, span_z) = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
        let (mut node, mut gone_x, mut gone_z) = (from, 0, 0);
        self.grid.credit -= (span_x.abs() + span_z.abs()) / 16;
        while (node.0, node.1) != (to.0, to.1) {
            let along_x = (2 * gone_x + 1) * span_z.abs() < (2 * gone_z + 1) * span_x.abs();
            let (x, z) = if along_x { (span_x.signum(), 0) } else { (0, span_z.signum()) };
            (gone_x, gone_z) = (gone_x + x.abs(), gone_z + z.abs());
            let Some(next) = self.step(traveller, node, x as i32, z as i32) else { return false };
            node = next;
        }
        node == to
    }

    /// The free node nearest to a point, which may be against a wall or up in the air.
    fn node_near(&mut self, traveller: Traveller, point: Vec3) -> Option<Node> {
        let cell = traveller.fit().cell;
        let (x, z) = ((point.x / cell).round() as i32, (point.z / cell).round() as i32);
        let mut best: Option<(f32, Node)> = None;
        for ring in 0..=5i32 {
            let cells = (-ring..=ring).flat_map(|dx| (-ring..=ring).map(move |dz| (dx, dz)));
            for (dx, dz) in cells.filter(|(dx, dz)| dx.abs().max(dz.abs()) == ring) {
                for floor in self.floors(traveller, x + dx, z + dz).to_vec() {
                    let node = Node(x + dx, z + dz, floor.to_bits());
                    let at = node.position(traveller);
                    let hidden = ring > 0 && !self.layout.can_see(point + Vec3::Y, at + Vec3::Y);
                    let distance = at.distance(point) + if hidden || floor > point.y + 1.0 { 4.0 } else { 0.0 };
                    best = best.filter(|(least, _)| *least <= distance).or(Some((distance, node)));
                }
            }
            if best.is_some_and(|(distance, _)| distance <= (ring + 1) as f32 * cell + 0.5) {
                break;
            }
        }
        best.map(|(_, node)| node)
    }
}
