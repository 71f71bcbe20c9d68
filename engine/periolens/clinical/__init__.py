"""Clinical rules: case definitions, stage and grade, risk and change between visits."""
