"""Reviews of games: what each move lost, judged by what its player could know."""
