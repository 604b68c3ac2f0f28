# The map from inlinees to inliners, and its saved form.
roost_core_test(inliners
  SOURCES life/inliner_commits.c life/inliner_damage.c life/inliner_model.c life/inliner_tables.c
          life/inliners.c)
