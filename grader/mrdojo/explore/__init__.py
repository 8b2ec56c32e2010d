"""Study groups: traces, plots, lookups and the anagram finder."""
