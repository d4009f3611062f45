"""What spans seasons and brackets. It is made of public play alone, whoever is reading."""
