<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <tile id="0">
  <properties><property name="collides" type="bool" value="true"/></properties>
 </tile>
 <tile id="1">
  <properties><property name="collides" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-8"/></object></objectgroup>
 </tile>
 <tile id="2">
  <properties><property name="collides" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="4"><polyline points="0,0 16,0"/></object></objectgroup>
 </tile>
</tileset>
