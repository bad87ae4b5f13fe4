//! Scenes that between them use every stance, move and way of handling a thing. `ONE` and `TWO` stand for looks.

pub const SUPPER: &str = "INT. KITCHEN - NIGHT

ADA (ONE) sits at the table across from BEN (TWO). A cup, a letter and a phone are on the table.

ADA
You took the money, and I want it back. All of it!

Ben picks up the cup and drinks. He puts the cup down.

BEN
I don't know. It was only a little, two or three notes. Please, calm down.

Ada picks up the letter and reads it. She gives the letter to Ben. The phone rings. Ada answers the phone.

ADA
No. Not now.

Ada puts down the phone. She stands up. Ben shrugs.

ADA
Look at that door. Get out of my house!

Ben stands and leaves. Ada sits down.
";

pub const STREET: &str = "EXT. STREET - DAY

ADA (ONE) stands waiting, holding a book. BEN (TWO) enters.

BEN
Hello! There you are. I have been looking everywhere.

Ben approaches Ada. Ada steps back.

ADA
Stop. You frighten me. I told you never to come here.

Ada turns away. She puts down the book. Ben picks up the book and hands it to Ada.

BEN
I am so sorry. It was a huge mistake, and it was mine.

Ada points at Ben.

ADA
You, go. Goodbye.

Ben exits.
";

pub const BEDSIDE: &str = "INT. BEDROOM - NIGHT

ADA (ONE) lies in bed. BEN (TWO) sits beside the bed. A glass is on the nightstand.

ADA
I am so tired. Is there any water?

Ben picks up the glass and gives it to Ada. Ada sits up and drinks.

BEN
I thought I had lost you. I was terrified.

Ada gives the glass to Ben. Ada gets up and walks to the window.

ADA
Well, here I am. Come here and look at the moon.

Ben stands and crosses to Ada. Ada lies down.
";

pub const WORKSHOP: &str = "INT. GARAGE - DAY

ADA (ONE) and BEN (TWO) stand talking.

ADA
It has never worked.

Ben kicks the cupboard. He opens it. Ada pats him on the back. Ben climbs the stepladder.

BEN
There is nothing up here.

He climbs down. Ada takes out a rag and wipes her forehead with it. She grips his arm.

ADA
Then we walk.
";

pub const LOOKS: [[&str; 2]; 3] = [
    ["30s, a woman", "40s, a heavy man"],
    ["7, a girl", "80s, a thin old man"],
    ["60s, a heavy woman", "13, a thin boy"],
];
