# Model-labelled. A slot is {symbol setting… sign}: + keeps the direction, - reverses it and
# 0 allows no inference. A setting (a noun kind, a number or a verb tag) holds for all below it.
# A rule that stands twice is drawn twice as often.
rules:
  sentence:
    - "{clause +}"
    - "{clause +}"
    - "{clause +}"
    - "{clause +}"
    - "{clause +}"
    - "{existence +}"
    - "{embedding +}"
    - "{embedding +}"
  embedding:
    - "if {simple -}, {future +}"
    - "if you {vp VB -}, {future +}"
    - "{future +} if {simple -}"
    - "if you don't {denied VB +}, {future +}"
    - "unless you {vp VB +}, {future +}"
    - "whenever {simple -}, {simple +}"
    - "when you {vp VB -}, you should {vp VB +}"
    - "I doubt that {simple -}"
    - "{name} didn't think that {simple -}"
    - "it is not true that {simple -}"
    - "{name} denied that {simple -}"
    - "I know that {clause +}"
    - "{name} said that {clause +}"
    - "{name} believed that {clause +}"
    - "{clause +}, but {clause +}"
    - "{clause +} and {simple +}"
    - "although {clause +}, {simple +}"
    - "{simple +}, so {clause +}"
    - "don't {denied VB -}"
    - "never {denied VB -}"
    - "please {vp VB +}"
    - "it is impossible to {denied VB -}"
    - "it is forbidden to {denied VB -}"
    - "it is possible to {vp VB +}"
    - "there is no need to {denied VB -}"
    - "anyone who {vp VBZ -} will {vp VB +}"
    - "everyone who {vp VBD -} {vp VBD +}"
    - "someone who {vp VBD +} {vp VBD +}"
    - "without {noun plural -}, {future +}"
  existence:
    - "there is a {noun singular +} {where +}"
    - "there are some {noun plural +} {where +}"
    - "there was some {noun food +} {where +}"
    - "there were a few {noun plural +} {where +}"
    - "there is no {noun singular -} {where -}"
    - "there are no {noun plural -} {where -}"
    - "there isn't any {noun food -} {where -}"
    - "there were few {noun plural -} {where -}"
    - "there is hardly any {noun food -} {where -}"
    - "there is little {noun food -} {where -}"
    - "there is a little {noun food +} {where +}"
    - "a {noun thing singular +} is {where +}"
    - "the {noun thing singular +} is not {state -}"
    - "this {noun thing singular +} is {state +}"
    - "all {noun thing plural -} are {state +}"
    - "no {noun thing singular -} is {state -}"
    - "this is a {noun singular +}"
    - "that is not a {noun singular -}"
  simple: ["{name} {vp VBD +}", "{someone +} {vp VBD +}"]
  future: ["{name} will {vp VB +}", "{name} won't {denied VB -}", "{someone +} will {vp VB +}"]
  clause:
    - "{name} {predicate +}"
    - "{name} {predicate +}"
    - "{name} {predicate +}"
    - "{someone +} {predicate +}"
    - "{quantified +}"
    - "{quantified +}"
  quantified:
    - "no {noun person singular -} {denied VBD -}"
    - "no {noun animal plural -} {action VBD -} {adjunct -}"
    - "none of the {noun person plural -} {denied VBD -}"
    - "neither {noun person singular -} {denied VBD -}"
    - "not a single {noun person singular -} {denied VBD -}"
    - "nobody {denied VBD -}"
    - "no one has ever {denied VBN -}"
    - "few {noun person plural -} {denied VBD -}"
    - "hardly anyone {denied VBD -}"
    - "at most {number} {noun person plural -} {vp VBD -}"
    - "fewer than {number} {noun person plural -} {vp VBD -}"
    - "not many {noun person plural -} {vp VB -}"
    - "not every {noun person singular +} {vp VBD -}"
    - "not all {noun person plural +} {vp VB -}"
    - "every {noun person singular -} {predicate +}"
    - "each {noun person singular -} {vp VBZ +}"
    - "all {noun person plural -} {vp VB +}"
    - "all the {noun animal plural -} {action VBD +} {adjunct +}"
    - "any {noun person singular -} can {vp VB +}"
    - "some {noun person plural +} {predicate +}"
    - "several {noun person plural +} {vp VBD +}"
    - "a few {noun person plural +} {vp VB +}"
    - "many {noun person plural +} {vp VB +}"
    - "a {noun animal singular +} {action VBD +} {adjunct +}"
    - "at least {number} {noun person plural +} {vp VBD +}"
    - "more than {number} {noun person plural +} {vp VBD +}"
    - "exactly {number} {noun person plural 0} {vp VBD 0}"
    - "most {noun person plural 0} {vp VB +}"
    - "everybody {vp VBD +}"
  someone:
    - "a {noun person singular +}"
    - "the {noun person singular +}"
    - "my {noun person singular +}"
    - "some {noun person plural +}"
  predicate:
    - "{vp VBD +}"
    - "{vp VBD +}"
    - "{vp VBD +}"
    - "{modality} {vp VB +}"
    - "{modality} {vp VB +}"
    - "{negation} {denied VB -}"
    - "{negation} {denied VB -}"
    - "{negation} {denied VB -}"
    - "{seldom} {denied VBD -}"
    - "had never {denied VBN -}"
    - "{refusal} {denied VB -}"
    - "{avoidance} {denied VBG -}"
    - "{verb thing VBD -} no {noun thing -} {adjunct -}"
    - "{verb food VBD -} no {noun food -} {adjunct -}"
    - "had no {noun thing -}"
    - "{verb person VBD -} few {noun person plural -}"
    - "{verb thing VBD -} neither {noun thing plural -} nor {noun thing plural -}"
    - "{vp VBD +} without {denied VBG -}"
    - "{action VBD +} without a {noun thing singular -}"
    - "{action VBD +} with a {noun person singular +}"
    - "{vp VBD +} after {vp VBG +}"
    - "could not {action VB -} without {noun thing plural +}"
    - "did not {refusal_verb} to {vp VB +}"
    - "{vp VBD +} but {negation} {denied VB -}"
  vp:
    - "{verb thing +} {np thing +} {adjunct +}"
    - "{verb thing +} {np thing +} {adjunct +}"
    - "{verb person +} {np person +} {adjunct +}"
    - "{verb animal +} {np animal +} {adjunct +}"
    - "{verb place +} {np place +} {adjunct +}"
    - "{verb food +} some {noun food +} {adjunct +}"
    - "{verb food +} {noun food +} {adjunct +}"
    - "{action +} {adjunct +}"
  denied:
    - "{verb thing +} {any thing +} {adjunct +}"
    - "{verb thing +} {any thing +} {adjunct +}"
    - "{verb person +} {any person +} {adjunct +}"
    - "{verb animal +} {any animal +} {adjunct +}"
    - "{verb place +} {any place +} {adjunct +}"
    - "{verb food +} any {noun food +} {adjunct +}"
    - "{verb food +} {noun food +} {adjunct +}"
    - "{action +} {adjunct +}"
  np:
    - "a {noun singular +}"
    - "a {noun singular +}"
    - "the {noun singular +}"
    - "some {noun plural +}"
    - "{noun plural +}"
    - "a lot of {noun plural +}"
    - "{objects +}"
    - "every {noun singular -}"
    - "all of their {noun plural -}"
  any: ["a {noun singular +}", "any {noun plural +}", "the {noun singular +}", "{noun plural +}", "{objects +}"]
  name: [I, you, he, she, we, they, Anna, Omar, Lucy, Ken, Priya, Mr. Hall]
  number: [two, three, five, six, ten, twenty]
  modality: [can, will, might, wanted to, managed to, decided to, tried to, had to, used to, hoped to]
  negation: [did not, didn't, didn't, can't, cannot, could not, won't, will not, should not, did not want to, would never, can no longer]
  seldom: [never, never, rarely, seldom, hardly ever, scarcely]
  refusal: [refused to, failed to, forgot to, declined to, got too tired to, seemed unable to]
  refusal_verb: [fail, refuse, forget]
  avoidance: [avoided, denied, kept them from, gave up]

# For each kind of noun: wider words with their narrower ones, modifiers that narrow any of them,
# and the kinds that have nothing in common with it. No narrower word includes another in its list.
nouns:
  person:
    kinds:
      musician: [pianist, drummer, guitarist, singer]
      doctor: [surgeon, cardiologist, pediatrician]
      athlete: [swimmer, sprinter, boxer, gymnast]
      relative: [cousin, aunt, nephew, grandfather]
      scientist: [chemist, biologist, physicist]
      writer: [poet, novelist, playwright]
      child: [boy, toddler, schoolgirl]
      worker: [plumber, waiter, miner, carpenter]
      politician: [senator, mayor, governor]
      student: [freshman, sophomore]
      person: [teacher, farmer, boy, tourist, lawyer, soldier, neighbor, doctor, queen]
      man: [father, husband, brother, policeman]
      woman: [aunt, actress, waitress, sister]
      artist: [painter, sculptor, illustrator]
      criminal: [burglar, smuggler, pickpocket, murderer]
      ruler: [king, emperor, sultan]
      performer: [juggler, comedian, acrobat, ballerina]
      traveler: [pilgrim, backpacker, commuter]
      officer: [colonel, lieutenant, admiral]
      merchant: [grocer, florist, butcher]
      human: [sailor, nurse, widow, teenager, monk]
    strangers: [thing, place]
    before: [young, old, tall, French, Brazilian, famous, shy, wealthy, talented, polite, angry, local, hard-working]
    after: [from Canada, in the village, with a beard, that I know, wearing glasses, at the party, who came early, on the team, living nearby]
  animal:
    kinds:
      dog: [poodle, beagle, terrier, puppy]
      bird: [sparrow, eagle, parrot, duck, owl]
      insect: [ant, beetle, bee, butterfly]
      mammal: [whale, rabbit, tiger, cow]
      reptile: [snake, lizard, turtle]
      horse: [stallion, pony]
      cat: [kitten, tabby]
      animal: [cat, horse, bird, monkey, goat, frog, bear]
      rodent: [squirrel, hamster, rat]
      primate: [gorilla, chimpanzee, baboon]
      predator: [wolf, leopard, shark, crocodile]
      snake: [cobra, python, viper]
      invertebrate: [spider, snail, octopus]
    strangers: [thing, place]
    before: [small, black, wild, hungry, white, noisy, spotted, sleepy]
    after: [in the yard, with a long tail, from the farm, that we saw, behind the fence]
  thing:
    kinds:
      vehicle: [truck, bus, car, bicycle, van]
      car: [sedan, taxi, jeep, convertible]
      boat: [canoe, kayak, yacht]
      tool: [hammer, saw, wrench, drill]
      instrument: [guitar, piano, flute, trumpet]
      book: [novel, dictionary, textbook, atlas]
      flower: [rose, tulip, daisy, orchid]
      tree: [maple, willow, birch]
      plant: [fern, cactus, bush]
      weapon: [sword, rifle, spear]
      container: [box, jar, bottle, basket]
      garment: [shirt, coat, skirt, sweater]
      shoe: [boot, sandal, sneaker]
      toy: [doll, kite, teddy bear]
      document: [passport, contract, letter, receipt]
      device: [phone, camera, printer]
      machine: [dishwasher, tractor, robot]
      seat: [chair, stool, bench, sofa]
      fruit: [banana, lemon, pear, mango]
      vegetable: [carrot, onion, cabbage]
      ticket: [train ticket, lottery ticket]
      bag: [handbag, shopping bag, backpack]
      object: [key, lamp, coin, pillow]
      aircraft: [helicopter, glider, airliner]
      utensil: [spoon, fork, ladle]
      publication: [magazine, newspaper, brochure]
      gem: [ruby, emerald, sapphire]
      picture: [portrait, photograph, sketch]
      appliance: [toaster, oven, refrigerator]
      table: [desk, workbench]
      ship: [ferry, tanker, frigate]
      game: [board game, card game]
      timepiece: [clock, wristwatch]
    strangers: [person, place]
    before: [new, old, red, cheap, expensive, heavy, green, little, beautiful, Italian, broken, ordinary, large, special]
    after: [from the market, made in Japan, on the shelf, for children, that she liked, with a label, of good quality, in the attic]
  place:
    kinds:
      building: [castle, temple, skyscraper, barn, hotel]
      shop: [bakery, pharmacy, bookshop]
      room: [kitchen, bedroom, classroom]
      restaurant: [pizzeria, diner, bistro]
      house: [villa, bungalow, mansion]
      place: [park, beach, museum, city, island, farm]
      road: [highway, avenue, alley]
      settlement: [village, town, hamlet]
      school: [kindergarten, high school]
      structure: [bridge, tower, stadium]
      area: [desert, valley, meadow, suburb]
    strangers: [person, animal, thing]
    before: [quiet, crowded, ancient, modern, nearby, large, foreign]
    after: [in Spain, near the river, by the sea, on the hill, that he recommended]
  food:
    kinds:
      food: [soup, salad, pizza, porridge, butter, chocolate]
      meat: [veal, bacon, mutton, venison]
      fish: [salmon, tuna, cod, trout]
      seafood: [shrimp, lobster, crab]
      cheese: [cheddar, brie, mozzarella]
      alcohol: [wine, beer, whisky]
      coffee: [espresso, cappuccino]
      grain: [wheat, barley, rye]
      pasta: [spaghetti, macaroni]
      juice: [orange juice, tomato juice]
      dessert: [pudding, ice cream]
      bread: [toast, rye bread]
      spice: [cinnamon, nutmeg, paprika]
      liquid: [milk, lemonade, vinegar]
      poultry: [chicken, turkey]
      sauce: [ketchup, gravy, pesto]
    strangers: [person, place]
    before: [fresh, cold, homemade, sweet, organic, delicious, imported, hot]
    after: [from Italy, with salt, that he brought, from the fridge]

verbs:
  person: {contact: [call, email], meet: [], invite: [], help: [], touch: [hug, kiss], trust: [], praise: [], know: []}
  animal: {see: [watch], feed: [], follow: [chase], photograph: [], like: [love, adore], catch: []}
  thing: {get: [buy, borrow, steal], move: [carry, push, lift], clean: [wash, scrub], damage: [break, burn], find: [], need: [], use: [], sell: [], want: [], keep: []}
  place: {visit: [tour], enter: [], leave: [], describe: [], like: [love]}
  food: {consume: [swallow, devour], order: [], get: [buy], serve: [], taste: [], like: [love], want: []}
  action: {move: [run, walk, jump, swim, crawl], sleep: [nap, doze], speak: [whisper, shout], laugh: [giggle], dance: [waltz], cry: [sob], eat: [], work: [], play: [], wait: [], travel: [], sing: [], return: []}

adjuncts: [yesterday, in the morning, at night, on Monday, last year, quickly, quietly, happily, carefully, in London, at home, outside, with a friend, for an hour, after lunch, in public, on purpose, during the storm, alone, twice, before noon, in winter, for fun, at work, with great care, to pass the time]
places: [in the hall, on the island, near the station, in this town, at the back, under the bridge, upstairs]
states: [clean, useful, safe, cheap, ready, wet, popular, heavy, valuable, dangerous]
