<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="tiles.png" width="80" height="16"/>
 <tile id="0" type="rock"/>
 <tile id="1" type="ledge"/>
 <tile id="2" type="brick"/>
 <tile id="3" type="conveyor">
  <properties>
   <property name="speed" type="float" value="-45"/>
  </properties>
 </tile>
 <tile id="4" type="coin"/>
</tileset>
