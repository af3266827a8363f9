"""How games are started and judged: fights, the contest's levels, and stable-retro's scenarios."""
