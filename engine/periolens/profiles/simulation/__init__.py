"""The parts of the simulator. `periolens.profiles.simulate` is the way in."""
