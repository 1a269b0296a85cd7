#pragma once

#include "model/sift-recording.h"

#define SIFT_TYPE_ITEM_LIST (sift_item_list_get_type ())
G_DECLARE_FINAL_TYPE (SiftItemList, sift_item_list, SIFT, ITEM_LIST, GObject)

/* A fixed list of the SiftItems of @item_type with these @ids, which it copies. With no @ids, an item's id
 * is its position. Items are made when they are asked for. */
GListModel *sift_item_list_new (GType item_type, SiftRecording *recording, const guint32 *ids, guint n_items);
