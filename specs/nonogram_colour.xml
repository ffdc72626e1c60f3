<?xml version="1.0"?>
<!-- Blocks of different colours need no gap between them. -->
<puzzleset>
  <puzzle type="grid" defaultcolor="red">
    <title>Toadstool</title>
    <color name="white" char=".">ffffff</color>
    <color name="black" char="X">000000</color>
    <color name="red" char="r">d62828</color>
    <color name="straw" char="y">f2d492</color>
    <color name="green" char="g">2a9d4a</color>
    <clues type="columns">
      <line><count>3</count><count color="green">2</count></line>
      <line><count>5</count><count color="green">4</count></line>
      <line><count>2</count><count>2</count><count color="green">1</count></line>
      <line><count>2</count><count>2</count><count color="green">2</count></line>
      <line><count>7</count><count color="straw">2</count><count color="green">1</count></line>
      <line><count>7</count><count color="straw">1</count><count color="black">1</count><count color="straw">3</count><count color="green">1</count></line>
      <line><count>1</count><count>2</count><count>1</count><count color="straw">5</count><count color="green">1</count></line>
      <line><count>1</count><count>2</count><count>1</count><count color="straw">5</count><count color="green">1</count></line>
      <line><count>7</count><count color="straw">1</count><count color="black">1</count><count color="straw">3</count><count color="green">1</count></line>
      <line><count>7</count><count color="straw">2</count><count color="green">1</count></line>
      <line><count>2</count><count>2</count><count color="green">1</count></line>
      <line><count>2</count><count>2</count><count color="green">3</count></line>
      <line><count>5</count><count color="green">4</count></line>
      <line><count>3</count><count color="green">2</count></line>
    </clues>
    <clues type="rows">
      <line><count>6</count></line>
      <line><count>4</count><count>4</count></line>
      <line><count>5</count><count>5</count></line>
      <line><count>1</count><count>6</count><count>1</count></line>
      <line><count>2</count><count>6</count><count>2</count></line>
      <line><count>6</count><count>6</count></line>
      <line><count>14</count></line>
      <line><count color="straw">4</count></line>
      <line><count color="black">1</count><count color="straw">2</count><count color="black">1</count></line>
      <line><count color="green">1</count><count color="straw">4</count><count color="green">1</count></line>
      <line><count color="green">1</count><count color="straw">6</count><count color="green">2</count></line>
      <line><count color="green">2</count><count color="green">1</count><count color="straw">6</count><count color="green">3</count></line>
      <line><count color="green">14</count></line>
    </clues>
  </puzzle>
</puzzleset>
