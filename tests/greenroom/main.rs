//! Every test, in one binary, since each binary links Bevy.

mod acoustics;
mod bml;
mod bodies;
mod casting;
mod command_line;
mod deliberation;
mod direction;
mod downloads;
mod exports;
mod faces;
mod fuzzing;
mod game;
mod heads;
mod learning;
mod minds;
mod notes;
mod objects;
mod panels;
mod reading;
mod recording;
mod safety;
mod scripts;
mod shots;
mod support;
mod voices;
mod window;
