# Tests of the importer.
