# Large regions, under the country that they lie in. A country's other names follow its own. Names that are as often
# a city's are left out. An underscore stands for a space.
usa us america states united_states: >
  alabama alaska arizona arkansas california colorado connecticut delaware florida hawaii idaho illinois indiana iowa
  kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi missouri montana nebraska
  nevada new_hampshire new_jersey new_mexico north_carolina north_dakota ohio oklahoma oregon pennsylvania
  rhode_island south_carolina south_dakota tennessee texas utah vermont virginia west_virginia wisconsin wyoming
uk britain great_britain united_kingdom: >
  england scotland wales northern_ireland
canada: >
  alberta british_columbia manitoba new_brunswick newfoundland nova_scotia ontario saskatchewan
australia: >
  new_south_wales queensland south_australia tasmania western_australia
germany: >
  bavaria hesse saxony
spain: >
  andalusia catalonia galicia
italy: >
  lombardy sardinia sicily tuscany
france: >
  alsace brittany normandy provence
belgium: >
  flanders wallonia
india: >
  gujarat karnataka kerala maharashtra tamil_nadu
