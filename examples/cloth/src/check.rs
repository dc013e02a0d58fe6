//! Holds the mesh that Bevy draws against what cloth must do.

use bevy::prelude::*;
use wgsparse::DenseMatrix;

use crate::simulation::{BALL, SIDE, Simulation, start};

/// By this step the cloth has come down.
pub const STEP: u32 = 120;

pub fn check(simulation: &Simulation, mesh: &DenseMatrix<f32>, moves: u32) -> Result {
    let solve = &simulation.monitor.read().wait()?[0];
    let contacts = simulation.contacts.tally().wait()?;
    let mesh = mesh.download().wait()?;
    let points: Vec<_> = mesh.values().chunks(6).map(Vec3::from_slice).collect();

    let clearances = points.iter().map(|point| point.y.min(point.distance(Vec3::Y * BALL) - BALL));
    let clearance = clearances.fold(f32::INFINITY, f32::min);
    let threads = (0..SIDE * (SIDE - 1)).flat_map(|at| {
        let in_row = at / (SIDE - 1) * SIDE + at % (SIDE - 1);
        [(at, at + SIDE), (in_row, in_row + 1)]
    });
    let strain = |(i, j): (u32, u32)| {
        points[i as usize].distance(points[j as usize]) / start(i).distance(start(j)) - 1.0
    };
    let stretch = threads.map(strain).fold(0.0, f32::max);
    let height = |vertex: u32| points[vertex as usize].y;
    let corners = [0, SIDE - 1, SIDE * (SIDE - 1), SIDE * SIDE - 1].map(height);

    info!(
        "{} contacts, {} iterations, {:.1} mm clear, {:.1}% stretched at most",
        contacts.taken / 9,
        solve.iterations,
        1e3 * clearance,
        1e2 * stretch
    );
    for (holds, fault) in [
        (solve.is_solved(), format!("the solve ended as {solve:?}")),
        (contacts.is_complete() && contacts.taken > 0, format!("the contacts are {contacts:?}")),
        (points.iter().all(|point| point.is_finite()), "a position is not finite".into()),
        (clearance > 0.0, "the cloth has entered the ball or the floor".into()),
        (stretch < 0.1, "the cloth is overstretched".into()),
        ((height(SIDE * (SIDE + 1) / 2) - 2.0 * BALL).abs() < 0.05, "it is off the ball".into()),
        (corners.iter().all(|&corner| corner < BALL), format!("corners at heights {corners:?}")),
        (moves > 0, "the mesh never moved to another buffer".into()),
    ] {
        if !holds {
            return Err(fault.into());
        }
    }
    info!("the cloth is right");
    Ok(())
}
